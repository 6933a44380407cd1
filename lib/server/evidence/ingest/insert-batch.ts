import type { Task } from "@/lib/server/core/tasks/find-task";
import { subjectKeyOf, updateTallyCache } from "@/lib/server/evidence/attempts/subject-tallies";
import { executeStatement, pipeline, type Tx } from "@/lib/server/platform/db";
import { insertRows } from "@/lib/server/platform/db/unnest";
import type { PlannedCase } from "./plan-cases";
import type { PlannedVerdict } from "./plan-verdicts";
import { rollUpCases, rollUpVerdicts } from "./roll-up";

type Arrival = { receivedAt: Date; importSeq?: number };

/** Writes new cases and verdicts with all that is derived from them. */
export async function insertBatch(
  tx: Tx,
  task: Task,
  cases: PlannedCase[],
  verdicts: PlannedVerdict[],
  arrival: Arrival,
) {
  await pipeline(tx, statements(task, cases, verdicts, arrival));
  await updateTallyCache(tx, task.id, cases, verdicts, arrival.receivedAt);
}

/** A generator, so that the database works on one statement while the next is being made. */
function* statements(task: Task, cases: PlannedCase[], verdicts: PlannedVerdict[], arrival: Arrival) {
  if (cases.length) for (const sql of caseStatements(task, cases, arrival)) yield executeStatement(sql);
  if (verdicts.length) for (const sql of verdictStatements(task, verdicts, arrival)) yield executeStatement(sql);
}

function* caseStatements(task: Task, cases: PlannedCase[], { receivedAt, importSeq }: Arrival) {
  yield insertRows("cases", cases, {
    id: ["int", (it) => it.id],
    task_id: ["int", () => task.id],
    external_id: ["text", (it) => it.externalId],
    class: ["text", (it) => it.class],
    sent_class: ["text", (it) => it.sentClass],
    group_name: ["text", (it) => it.group],
    scope: ["text", (it) => it.scope],
    worker: ["text", (it) => it.worker],
    scenario: ["text", (it) => it.scenario],
    trial: ["int", (it) => it.trial],
    input_digest: ["bytea", (it) => it.inputDigest],
    subject_digest: ["bytea", (it) => it.subjectDigest],
    subject_key: ["int", (it) => subjectKeyOf(it.subjectDigest)],
    text_digest: ["bytea", (it) => it.textDigest],
    occurred_at: ["timestamptz", (it) => it.occurredAt],
    received_at: ["timestamptz", () => receivedAt],
    cost_usd: ["float8", (it) => it.usage.costUsd],
    latency_ms: ["float8", (it) => it.usage.latencyMs],
    import_seq: ["int", () => importSeq],
  });
  yield insertRows("case_texts", cases, {
    case_id: ["int", (it) => it.id],
    input: ["text", (it) => it.text.input],
    output: ["text", (it) => it.text.output],
    reference: ["text", (it) => it.text.reference],
    metadata: ["text", (it) => it.text.metadata],
    intent: ["text", (it) => it.text.intent],
    evidence: ["text", (it) => it.text.evidence],
  });
  yield rollUpCases(task.id, cases);
}

function* verdictStatements(task: Task, verdicts: PlannedVerdict[], { receivedAt, importSeq }: Arrival) {
  const key = {
    case_id: ["int", (it) => it.subject.id],
    evaluator_id: ["int", (it) => it.evaluator.id],
    attempt: ["int", (it) => it.attempt],
  } satisfies Parameters<typeof insertRows<PlannedVerdict>>[2];
  yield insertRows("verdicts", verdicts, {
    ...key,
    declaration_version: ["int", () => task.state.declaration.version],
    verdict: ['"VerdictValue"', (it) => it.outcome],
    counted: ["bool", (it) => it.follows !== "counted" && it.outcome !== "error"],
    score: ["float8", (it) => it.score],
    cost_usd: ["float8", (it) => it.costUsd],
    latency_ms: ["float8", (it) => it.latencyMs],
    criteria: ["jsonb", (it) => it.results && JSON.stringify(it.results)],
    text_digest: ["bytea", (it) => it.textDigest],
    at: ["timestamptz", (it) => it.at],
    received_at: ["timestamptz", () => receivedAt],
    import_seq: ["int", () => importSeq],
  });
  const explained = verdicts.filter(({ textDigest }) => textDigest);
  if (explained.length) {
    yield insertRows("verdict_texts", explained, {
      ...key,
      reason: ["text", (it) => it.text.reason],
      criteria: ["text", (it) => it.text.criteria],
    });
  }
  yield rollUpVerdicts(verdicts);
}
