import { parquetWriteBuffer } from "hyparquet-writer";
import { listOfFiles } from "@/lib/importers/joined-files";

// The same records in the shapes that data tools save them in.

const namesOf = (records) => Object.keys(records[0]);
const byName = (records, column) =>
  Object.fromEntries(namesOf(records).map((name) => [name, column(records.map((it) => it[name]))]));

/** `types` names the Parquet type of some columns. */
export function parquet(records, { types = {}, ...options } = {} as Record<string, object | string | number>) {
  const columnData = Object.entries(byName(records, (data) => data)).map(([name, data]) => ({
    name,
    data,
    type: types[name],
  }));
  return Buffer.from(parquetWriteBuffer({ columnData, ...options }));
}

export const LAYOUTS = {
  lists: (records) => byName(records, (values) => values),
  columns: (records) => byName(records, (values) => ({ ...values })),
  index: (records) => ({ ...records }),
  keyed: (records) => Object.fromEntries(records.map((it, at) => [`row-${at}`, it])),
  split: (records) => ({ columns: namesOf(records), index: [...records.keys()], data: records.map(Object.values) }),
  table: (records) => ({ schema: { fields: namesOf(records).map((name) => ({ name })) }, data: records }),
  grid: (records) => [namesOf(records), ...records.map(Object.values)],
  nested: (records) => ({ id: "run-1", items: [{ step: 1 }], eval: { tags: ["a"], report: { samples: records } } }),
  "nested columns": (records) => ({ model: "a", train: byName(records, (values) => values) }),
};

/** As write.table saves it. */
export function rTable([header, ...rows], separator = " ") {
  const line = (cells) => `${cells.map((it) => `"${it.replaceAll('"', '\\"')}"`).join(separator)}\n`;
  return [header, ...rows.map((row, at) => [`${at + 1}`, ...row])].map(line).join("");
}

/** Several files as one stored upload. */
export function joined(files) {
  const parts = Object.entries(files).map(([name, content]) => ({ name, bytes: Buffer.from(content as string) }));
  const list = listOfFiles(parts.map(({ name, bytes }) => ({ name, size: bytes.length })));
  return Buffer.concat([...parts.map(({ bytes }) => bytes), list]);
}

export const DEEPEVAL = {
  testCases: [
    {
      name: "test_case_0",
      input: "Is it open?",
      actualOutput: "Until six.",
      expectedOutput: "Yes.",
      retrievalContext: ["We close at six."],
      metricsData: [
        { name: "Bias", threshold: 0.5, success: true, score: 0, reason: "None found." },
        { name: "Faithfulness", threshold: 0.5, success: false, error: "Rate limit reached" },
        { name: "Exact Match", threshold: 1, success: false, score: 0 },
      ],
    },
  ],
  conversationalTestCases: [
    {
      name: "conversational_test_case_0",
      turns: [
        { role: "user", content: "Hello", order: 0 },
        { role: "assistant", content: "Go away", order: 1 },
      ],
      metricsData: [{ name: "Role Adherence", threshold: 0.5, success: false, score: 0.1 }],
    },
  ],
};
