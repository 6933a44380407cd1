import { digestOf, sha256 } from "@/lib/common/digest";
import { toStoredText } from "@/lib/common/json";
import { LIMITS } from "@/lib/common/limits";
import { quote } from "@/lib/common/problem";
import { toOutcome, toVerdictValue, type InlineVerdict, type Outcome, type VerdictValue } from "@/lib/schemas/ingest";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import type { CaseFacts } from "@/lib/server/evidence/cases/stored-cases";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { futureTime, isFuture, type BatchFault } from "./batch-faults";
import { deriveVerdicts } from "./derive-verdicts";

export type SentVerdict = { path: string; caseId: string; given: InlineVerdict };

type Attempt = {
  outcome: Outcome;
  score: number | null;
  costUsd: number | null;
  latencyMs: number | null;
  textDigest: string | null;
  results: Record<string, VerdictValue> | null;
  at: Date;
};

export type PlannedVerdict = Attempt & {
  path: string;
  given: InlineVerdict;
  subject: CaseFacts;
  evaluator: TaskEvaluator;
  attempt: number;
  /** Whether an earlier attempt counts, or all so far were errors. */
  follows: "nothing" | "errors" | "counted";
  text: { reason: string | null; criteria: string | null };
};

/** Sorts verdicts into new and unchanged. `pins` are the config digests that they would fix, by evaluator. */
export async function planVerdicts(db: Tx, task: Task, sent: SentVerdict[], cases: Map<string, CaseFacts>, now: Date) {
  const faults: BatchFault[] = [];
  const pins = new Map<number, string>();
  const evaluators = new Map(task.evaluators.map((evaluator) => [evaluator.key, evaluator]));
  const planned: PlannedVerdict[] = [];
  for (const { path, caseId, given } of sent) {
    const subject = cases.get(caseId);
    const evaluator = evaluators.get(given.evaluator);
    if (!subject) {
      const message = `${task.name} has no case ${quote(caseId)}. Send the case first.`;
      faults.push({ status: 422, code: "unknown_case", path, message });
    } else if (!evaluator) {
      const message = `${task.name} declares no evaluator ${quote(given.evaluator)}.`;
      faults.push({ status: 422, code: "unknown_evaluator", path, message });
    } else planned.push(plan(path, given, subject, evaluator));
  }

  const histories = await storedAttempts(db, planned);
  // A stored attempt was derived under the rubric of its day, and sending it again must change nothing.
  const unstored = planned.filter(
    (it) => !it.subject.id || it.attempt > histories.of(it.evaluator.id, it.subject).length,
  );
  for (const fault of await deriveVerdicts(db, task, unstored)) faults.push(fault);
  const created: PlannedVerdict[] = [];
  for (const verdict of planned.sort((a, b) => a.attempt - b.attempt)) {
    const history = histories.of(verdict.evaluator.id, verdict.subject);
    faults.push(...contentFaults(verdict, pins, now));
    if (verdict.attempt !== history.length + 1) {
      faults.push(...orderFaults(verdict, history));
      continue;
    }
    if (history.length) verdict.follows = history.every(({ outcome }) => outcome === "error") ? "errors" : "counted";
    histories.add(verdict.evaluator.id, verdict.subject, verdict);
    created.push(verdict);
  }
  return { created, unchanged: sent.length - created.length, pins, faults };
}

const NO_TEXT = { reason: null, criteria: null };

function plan(path: string, given: InlineVerdict, subject: CaseFacts, evaluator: TaskEvaluator): PlannedVerdict {
  const text =
    given.reason || given.criteria
      ? { reason: toStoredText(given.reason || null), criteria: toStoredText(given.criteria) }
      : NO_TEXT;
  return {
    path,
    given,
    subject,
    evaluator,
    attempt: given.attempt ?? 1,
    follows: "nothing",
    outcome: toOutcome(given.verdict),
    results: null,
    score: given.score ?? null,
    costUsd: given.costUsd ?? null,
    latencyMs: given.latencyMs ?? null,
    at: given.at ?? subject.occurredAt,
    text,
    textDigest: given.criteria
      ? digestOf([given.verdict, given.reason || null, given.criteria])
      : text.reason && sha256(text.reason),
  };
}

/** The attempts of each evaluator on each case, in order. */
class Histories {
  private readonly attempts: Record<number, Map<CaseFacts, Attempt[]>> = {};

  of(evaluatorId: number, subject: CaseFacts): readonly Attempt[] {
    return this.attempts[evaluatorId]?.get(subject) ?? [];
  }

  add(evaluatorId: number, subject: CaseFacts, attempt: Attempt) {
    const own = (this.attempts[evaluatorId] ??= new Map());
    if (!own.get(subject)?.push(attempt)) own.set(subject, [attempt]);
  }
}

async function storedAttempts(db: Tx, planned: PlannedVerdict[]) {
  const histories = new Histories();
  const stored = new Map(planned.filter(({ subject }) => subject.id).map(({ subject }) => [subject.id, subject]));
  if (!stored.size) return histories;
  const evaluatorIds = [...new Set(planned.map(({ evaluator }) => evaluator.id))];
  const rows = await db.query<(Attempt & { caseId: number; evaluatorId: number })[]>`
    SELECT v.case_id AS "caseId", v.evaluator_id AS "evaluatorId", v.verdict::text AS outcome, v.score,
      v.cost_usd AS "costUsd", v.latency_ms AS "latencyMs", encode(v.text_digest, 'hex') AS "textDigest", v.at,
      v.criteria AS results
    FROM unnest(${arrayOf([...stored.keys()], "int")}) AS wanted(id),
      LATERAL (SELECT * FROM verdicts WHERE case_id = wanted.id OFFSET 0) v
    WHERE v.evaluator_id = ANY(${arrayOf(evaluatorIds, "int")}) ORDER BY v.attempt`;
  for (const row of rows) histories.add(row.evaluatorId, stored.get(row.caseId)!, row);
  return histories;
}

function contentFaults(verdict: PlannedVerdict, pins: Map<number, string>, now: Date) {
  const { path, given, subject, evaluator, text } = verdict;
  const faults: BatchFault[] = [];
  if (isFuture(given.at, now)) faults.push(futureTime(given.at, `${path}/at`));
  if (
    verdict.textDigest &&
    Buffer.byteLength(text.reason ?? "") + Buffer.byteLength(text.criteria ?? "") > LIMITS.caseBytes
  ) {
    faults.push({ status: 413, code: "too_large", path, message: "A verdict's reasons may hold 1 MB." });
  }
  if (
    given.subjectDigest != null &&
    given.subjectDigest.toLowerCase().replace(/^sha256:/, "") !== subject.subjectDigest
  ) {
    const message = `This verdict is about something other than ${quote(subject.externalId)}, whose digest is ${subject.subjectDigest}.`;
    faults.push({ status: 422, code: "digest_mismatch", path: `${path}/subjectDigest`, message });
  }
  if (!given.configDigest) return faults;
  const pinned = evaluator.configDigest ?? pins.get(evaluator.id) ?? given.configDigest;
  if (!evaluator.configDigest) pins.set(evaluator.id, pinned);
  if (pinned !== given.configDigest) {
    const message = `${evaluator.key} is pinned to the configuration ${quote(pinned)}. A changed judge is a new version.`;
    faults.push({ status: 409, code: "config_changed", path: `${path}/configDigest`, message });
  }
  return faults;
}

/** The fault, if any, of an attempt that is not the next one. Repeating a stored attempt exactly is no fault. */
function* orderFaults(verdict: PlannedVerdict, history: readonly Attempt[]): Generator<BatchFault> {
  const { path, attempt, evaluator, subject } = verdict;
  const earlier = history[attempt - 1];
  if (earlier && isSame(earlier, verdict)) return;
  const which = `Attempt ${attempt} of ${evaluator.key} on ${quote(subject.externalId)}`;
  const [code, fault] = earlier
    ? ["verdict_conflict", "was already sent with other content, and a verdict never changes"]
    : ["attempt_out_of_order", "is out of order"];
  yield { status: 409, code, path, message: `${which} ${fault}. The next attempt is ${history.length + 1}.` };
}

/**
 * Whether a verdict repeats a stored attempt. With criteria, the digest covers the claimed verdict. Without them, a
 * stored attempt that has results must have claimed a pass.
 */
const isSame = (earlier: Attempt, verdict: PlannedVerdict) =>
  (["score", "costUsd", "latencyMs", "textDigest"] as const).every((field) => earlier[field] === verdict[field]) &&
  (!!verdict.given.criteria ||
    verdict.given.verdict === (earlier.results ? "pass" : toVerdictValue(earlier.outcome))) &&
  (!verdict.given.at || earlier.at.getTime() === verdict.at.getTime());
