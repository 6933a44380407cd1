import { expect } from "vitest";
import { Prisma } from "@/lib/server/platform/db";
import { aCase } from "./builders";
import { bundleFaults } from "./governance";
import { importFile } from "./imports";

export const reason = "A mistake";
export const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);
const classOf = (n) => (n % 2 ? "odd" : "even");
const timeOf = (n) => `2026-05-${10 + (n % 3)}T00:00:00Z`;
export const truthOf = (n) => (n % 3 ? "pass" : "fail");
const saidBy = (version, n) => (n % 7 === 6 ? "error" : (n + version.length) % 5 ? truthOf(n) : "pass");

let names = 0;
export const newName = () => `mended_${++names}`;

/** A file of these cases. `label` gives each one's label, or nothing. */
export function fileOf(
  task,
  numbers,
  { judges = ["a"], label = truthOf, selection = "random", column = "human" } = {},
) {
  const rows = numbers.map((n) => {
    const verdicts = Object.fromEntries(judges.map((it) => [it, saidBy(it, n)]));
    const own = { id: `${n}`, q: `question ${n}`, out: `answer ${n}`, kind: classOf(n), at: timeOf(n), cost: 0.25 };
    return JSON.stringify({ ...own, ...verdicts, [column]: label(n) ?? "" });
  });
  const verdicts = judges.map((it) => ({ column: it, technique: "llm_judge", version: it, costUsd: "cost" }));
  const columns = { id: "id", input: "q", output: "out", class: "kind", occurredAt: "at" };
  return [{ task, ...columns, verdicts, labels: [{ column }], selection }, rows.join("\n"), "data.jsonl"];
}

export const load = (app, owner, ...file) => importFile(app, owner, ...fileOf(...file));
export const undo = (owner, { id }, more = {}) => owner.try.post(`/imports/${id}/undo`, { reason, ...more });
export const sameCase = (n, verdicts = {}) => aCase(n, verdicts, { class: classOf(n), occurredAt: timeOf(n) });
export const codeOf = ({ status, error }) => `${status} ${error?.code ?? "ok"}`;

/** All that a task shows, with nothing in it that names the task or a row. */
export async function figuresOf(owner, task) {
  const path = `/tasks/${task}`;
  const detail = await owner.try.get(path);
  if (detail.status === 404) return null;
  const byKey = (list) => list.toSorted((a, b) => a.key.localeCompare(b.key));
  const { caseCount, classes, evaluators } = detail.body;
  const { samples, properties } = await owner.get(`${path}/samples`);
  const lines = ((await owner.get(`${path}/export?format=jsonl`)) ?? "").split("\n").filter(Boolean);
  const figures = {
    caseCount,
    classes,
    evaluators: evaluators.map(({ key }) => key).sort(),
    calibration: byKey((await owner.get(`${path}/calibration`)).evaluators),
    traffic: await Promise.all(
      ["day", "class"].map(async (by) =>
        (await owner.get(`${path}/traffic?by=${by}`)).rows.map((row) => JSON.stringify(row)).sort(),
      ),
    ),
    samples: samples.map(({ cases, drawn, labelled }) => [cases, drawn, labelled].join()).sort(),
    properties,
    exported: lines.map((line) => JSON.parse(line)).sort((a, b) => a.id.localeCompare(b.id)),
  };
  // Sums of weights depend in their last digits on the order of the rows.
  const rounded = (_, value) => (typeof value === "number" ? Number(value.toPrecision(10)) : value);
  return JSON.parse(JSON.stringify(figures, rounded).replaceAll(task, "task"));
}

export async function expectVerified(reader) {
  expect(await reader.get("/ledger/verify")).toMatchObject({ ok: true, faults: [] });
  expect(await bundleFaults(reader)).toEqual([]);
}

/** What the console keeps that is no task's, or that outlives its task. */
const NOT_A_TASKS = `_prisma_migrations shared_secret users api_keys invitations password_links throttles keyed_requests
  endpoints endpoint_spending webhooks webhook_deliveries ledger_entries motion_evidence motions votes gate_answers imports upload_parts
  inbox_items mendings`.split(/\s+/);

export async function taskTables(app) {
  const rows = await app.db.query`SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`;
  return rows.map(({ name }) => name).filter((name) => !NOT_A_TASKS.includes(name));
}

export async function rowCounts(app) {
  const counts = (await taskTables(app)).map((it) => `SELECT '${it}' AS name, count(*)::int AS n FROM "${it}"`);
  return Object.fromEntries((await app.db.query(Prisma.raw(counts.join(" UNION ALL ")))).map((it) => [it.name, it.n]));
}
