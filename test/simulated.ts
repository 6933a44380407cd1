import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "csv-stringify/sync";
import { advisoryEvaluator, starterDeclaration } from "@/lib/rules/declarations";
import type { Caller } from "./http";

// A simulated task for benchmarks and trials. Case `n` is always the same, so any of it can be sent again or checked.

export const PROPERTY = "quality";
const JUDGES = [
  { version: "a", accuracy: 0.95 },
  { version: "b", accuracy: 0.92 },
  { version: "c", accuracy: 0.75 },
];
export const EVALUATORS = JUDGES.map(({ version }) => `${PROPERTY}:llm_judge:${version}`);
const CLASSES = ["billing", "delivery", "returns", "account", "other"];
const WORDS = "the order was sent late and the customer asks for a refund of what they paid by card last week ".repeat(
  4,
);
const DAY_MS = 86_400_000;
const FIRST_DAY = (Math.floor(Date.now() / DAY_MS) - 90) * DAY_MS;

/** A number in [0, 1) that depends only on its arguments. */
function chance(n: number, salt: number): number {
  let bits = Math.imul(n + 1, 0x9e3779b1) ^ Math.imul(salt + 1, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export const caseId = (n: number) => `case-${String(n).padStart(8, "0")}`;
/** One or two of 40 failure modes, the first few of which are common. */
const tagsOf = (n: number) => [20, 21].map((draw) => `mode ${Math.floor(40 * chance(n, draw) ** 3)}`).join();
export const truthOf = (n: number) => (chance(n, 0) < 0.25 ? "fail" : "pass");

/** About 400 bytes of text, and three verdicts. A `total` spreads the cases over 90 days; else they are yesterday's. */
export function simulatedCase(n: number, total?: number) {
  const truth = truthOf(n);
  const opposite = truth === "pass" ? "fail" : "pass";
  return {
    id: caseId(n),
    input: `Simulated question ${n}: ${WORDS.slice(n % 90, (n % 90) + 130)}`.trim(),
    output: `Simulated answer ${n}: ${WORDS.slice(n % 70, (n % 70) + 220)}`.trim(),
    class: CLASSES[Math.floor(chance(n, 1) * CLASSES.length)]!,
    occurredAt: new Date(FIRST_DAY + (total ? Math.floor((n / total) * 90 * DAY_MS) : 89 * DAY_MS + n)).toISOString(),
    verdicts: JUDGES.map(({ accuracy }, judge) => ({
      evaluator: EVALUATORS[judge]!,
      verdict: chance(n, 2 + judge) < accuracy ? truth : opposite,
    })),
  };
}

export function simulatedCases(from: number, to: number, total?: number) {
  return Array.from({ length: to - from }, (_, index) => simulatedCase(from + index, total));
}

export async function declareSimulatedTask(owner: Caller, task: string): Promise<void> {
  const judges = JUDGES.map(({ version }) =>
    advisoryEvaluator({ property: PROPERTY, technique: "llm_judge", version }),
  );
  await owner.post("/tasks", starterDeclaration(task, PROPERTY, judges));
}

/** The body of `POST /imports`. */
export function uploadForm(mapping: object, content: BlobPart, name = "data.csv") {
  const form = new FormData();
  form.set("mapping", JSON.stringify(mapping));
  form.set("file", content instanceof Blob ? content : new Blob([content]), name);
  return form;
}

/** These cases as a file to import, with their verdicts and their true labels. `changes` replaces or adds columns. */
export function simulatedImport(task: string, numbers: number[], total?: number, changes = (_n: number) => ({})) {
  const rows = numbers.map((n) => {
    const { verdicts, ...fields } = simulatedCase(n, total);
    const columns = Object.fromEntries(verdicts.map(({ verdict }, judge) => [JUDGES[judge]!.version, verdict]));
    return { ...fields, ...columns, label: truthOf(n), tags: truthOf(n) === "fail" ? tagsOf(n) : "", ...changes(n) };
  });
  const mapping = {
    task,
    property: PROPERTY,
    ...Object.fromEntries(["id", "input", "output", "class", "occurredAt"].map((column) => [column, column])),
    verdicts: JUDGES.map(({ version }) => ({ column: version, technique: "llm_judge", version })),
    labels: [{ column: "label" }],
    selection: "random",
  };
  return { mapping, file: new Blob([stringify(rows, { header: true })]) };
}

export async function startImport(owner: Caller, { mapping, file }: { mapping: object; file: Blob }): Promise<string> {
  return (await owner.post("/imports", uploadForm(mapping, file, "cases.csv"))).id;
}

/** Waits for an import to end, and throws if it failed. */
export async function finishImport(owner: Caller, id: string) {
  for (let pause = 20; ; pause = Math.min(pause * 1.05, 500)) {
    const result = await owner.get(`/imports/${id}`);
    if (result.status === "done") return result;
    if (result.status === "failed") throw new Error(`The import failed: ${JSON.stringify(result.problems)}`);
    await sleep(pause);
  }
}
