import { readFileSync } from "node:fs";
import { importFile } from "@/test/imports";

const read = (name) => readFileSync(new URL(`../../shared/nq301/${name}`, import.meta.url));

export const nq301Csv = () => read("nq301.csv");
export const nq301Mapping = () => JSON.parse(read("mapping.json").toString());

export const JUDGES = {
  gpt4: "correctness:llm_judge:gpt-4",
  davinci003: "correctness:llm_judge:davinci-003",
  bem: "correctness:classifier:bem",
};

/** Imports NQ301 by its own mapping, with any of its fields changed. `path` is the task's place in the API. */
export async function importNq301(app, owner, changes = {}) {
  const result = await importFile(app, owner, { ...nq301Mapping(), ...changes }, nq301Csv(), "nq301.csv");
  return { ...result, path: `/tasks/${result.task}` };
}
