import { openAsBlob } from "node:fs";
import { Touchstone, type MappingInput } from "touchstone-console/client";
import mapping from "./mapping.json" with { type: "json" };

const touchstone = new Touchstone({ url: process.env.TOUCHSTONE_URL!, apiKey: process.env.TOUCHSTONE_API_KEY! });
const { task } = mapping;

// An import declares the task and its judge.
const file = await openAsBlob(new URL("replies.csv", import.meta.url));
const imported = await touchstone.import(file, mapping as MappingInput, { name: "replies.csv" });
if (imported.status === "failed") throw new Error(JSON.stringify(imported.problems));
console.log(`import: ${imported.status}, ${imported.rows} rows`);

// Any number of cases may go here, from a list or a generator. They are sent in batches.
await touchstone.sendCases(task, [
  {
    id: "from-typescript",
    input: "Do you ship to Iceland?",
    output: "Yes, in about five days.",
    class: "delivery",
    verdicts: [{ evaluator: "quality:llm_judge:v1", verdict: "pass", reason: "Answers the question." }],
  },
]);

const { decision, enforced } = await touchstone.gate(task, "from-typescript");
console.log(`gate: ${decision}, so the reply ${decision === "allow" || !enforced ? "may" : "may not"} be sent`);

for (const { key, status } of (await touchstone.calibration(task)).evaluators) console.log(`${key}: ${status}`);
