import { expect, onTestFinished, test, vi } from "vitest";
import { progress, safe } from "./terminal";

test("text made safe for a terminal is still the same JSON", () => {
  const text = "日本語 \u001B]0;title\u0007 \u009B2J \u202Eabc\n";
  const shown = safe(JSON.stringify(text));
  expect([shown, JSON.parse(shown)]).toEqual(['"日本語 \\u001b]0;title\\u0007 \\u009b2J \\u202eabc\\n"', text]);
});

test.each([
  [true, ["\r\u001B[KUploading"]],
  [false, []],
])("progress, where a terminal is %s", (isTTY, expected) => {
  const written = [];
  const stderr = vi
    .spyOn(process, "stderr", "get")
    .mockReturnValue({ isTTY, columns: 10, write: (it) => written.push(it) });
  onTestFinished(() => stderr.mockRestore());
  progress("Uploading: 5 MB");
  expect(written).toEqual(expected);
});
