import { expect, test } from "vitest";
import { readRecordFile } from "./read-record-file";

const RECORDS = [{ id: "é" }, { id: "b" }];
const lines = (end) => RECORDS.map((it) => JSON.stringify(it) + end).join("");
const read = (content, name = "records.jsonl") => readRecordFile(new File([content], name));

test.each([
  ["lines that end in CR", lines("\r")],
  ["a byte-order mark and CRLF", `\uFEFF${lines("\r\n")}`],
  ["lines in a file named .json", lines("\n"), "records.json"],
  ["a list in a file named .jsonl", JSON.stringify(RECORDS, null, 2)],
])("%s", async (_, content, name?) => {
  expect(await read(content, name)).toEqual(RECORDS);
});

test.each([
  ["another encoding", Buffer.from(lines("\n"), "latin1"), "is not UTF-8"],
  ["a line that is cut off", lines("\n").slice(0, -3), "Line 2 of records.jsonl"],
  ["nothing", "\n", "is empty"],
])("%s is refused", async (_, content, words) => {
  await expect(read(content)).rejects.toThrow(words);
});
