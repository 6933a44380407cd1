import type { EntryLabel } from "@/lib/importers/map-row";
import { FileFault } from "@/lib/importers/row";
import { judgementReader } from "@/lib/importers/words";
import { humanEvaluator } from "@/lib/rules/evaluators";
import { instantSchema, nameSchema } from "@/lib/schemas/common";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { refuse, type Fault } from "@/lib/schemas/faults";
import type { NewCase, NewVerdict } from "@/lib/schemas/ingest";
import { PAYLOAD_URI, payloadSchema, type EvidenceRecord, type PaaImport } from "@/lib/schemas/paa";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

type Sent = { given: EvidenceRecord; path: string };
type Label = EntryLabel & { case: string; caseId: number | undefined };

const completed = ({ given }: Sent) => Date.parse(given.timestamps.completed_at);

/** Turns evidence records into cases, verdicts and labels. `recordOf` leads from a place in the batch to its record. */
export async function translateRecords(
  db: Tx,
  task: Task,
  sent: Sent[],
  { values, passAt }: Omit<PaaImport, "records">,
) {
  const stored = await storedCases(
    db,
    task.id,
    sent.map(({ given }) => given.subject.id),
  );
  const attempts = await attemptsSoFar(
    db,
    [...stored.values()].map(({ id }) => id),
  );
  const [readWord, readScore] = [judgementReader({ values }), judgementReader({ passAt: passAt ?? NaN })];
  const cases = new Map<string, NewCase>();
  const verdicts: NewVerdict[] = [];
  const labels: Label[] = [];
  const faults: Fault[] = [];
  const places = new Map<string, string>();

  function judgementOf({ verdict: { value } }: EvidenceRecord) {
    if (typeof value === "number" && passAt === undefined) {
      throw new FileFault(`${value} is a score. Set the lowest score that passes (passAt).`);
    }
    const judgement = (typeof value === "number" ? readScore : readWord)({ value });
    if (!judgement) throw new FileFault("The verdict is blank.");
    return judgement;
  }

  function translate({ given, path }: Sent) {
    const { subject, evaluator, producer, timestamps } = given;
    const { verdict, score } = judgementOf(given);
    const { data: ours, error } = given.payload_schema === PAYLOAD_URI ? payloadSchema.safeParse(given.payload) : {};
    for (const { path: field, message } of error?.issues ?? []) {
      faults.push({ code: "invalid_payload", path: [path, "payload", ...field].join("/"), message });
    }
    for (const field of ["started_at", "completed_at"] as const) {
      const [issue] = instantSchema.safeParse(timestamps[field]).error?.issues ?? [];
      if (issue) faults.push({ code: "invalid", path: `${path}/timestamps/${field}`, message: issue.message });
    }
    const key = keyOf(evaluator);
    const said = {
      reason: given.verdict.reason_codes.join(", ") || undefined,
      score: score ?? ours?.score ?? undefined,
    };
    if (!stored.has(subject.id) && !cases.has(subject.id)) {
      places.set(`/cases/${cases.size}`, path);
      cases.set(subject.id, caseOf(given, ours));
    }
    if (evaluator.technique !== "human") {
      const attempt = ours?.attempt ?? (attempts.get(`${key} ${subject.id}`) ?? 0) + 1;
      attempts.set(`${key} ${subject.id}`, attempt);
      places.set(`/verdicts/${verdicts.length}`, path);
      verdicts.push({
        case: subject.id,
        evaluator: key,
        verdict,
        attempt,
        at: new Date(timestamps.completed_at),
        ...said,
      });
      return;
    }
    // Labels are stored under the evaluator that gives gold, so another evaluator's would wrongly become ground truth.
    const labeller = humanEvaluator(task.state.declaration, evaluator.property);
    if (!labeller || keyOf(labeller) !== key) throw new FileFault(`${key} is not the evaluator that gives this gold.`);
    if (verdict === "error") throw new FileFault("A person's verdict cannot be an error.");
    labels.push({
      ...said,
      case: subject.id,
      caseId: stored.get(subject.id)?.id,
      property: evaluator.property,
      column: producer.id,
      rater: `column:${producer.id}`,
      verdict: verdict === "insufficient-evidence" ? "cannot-judge" : verdict,
    });
  }

  for (const it of sent.toSorted((a, b) => completed(a) - completed(b))) {
    try {
      translate(it);
    } catch (error) {
      if (!(error instanceof FileFault)) throw error;
      faults.push({ code: "unreadable_verdict", path: `${it.path}/verdict/value`, message: error.message });
    }
  }
  if (faults.length) throw refuse("invalid_record", faults);
  const recordOf = (place: string) => places.get(place.split("/", 3).join("/")) ?? place;
  return { batch: { cases: [...cases.values()], verdicts }, labels, recordOf };
}

/** A record refers to its case's text and does not hold it, so those references are all that a new case has. */
function caseOf(
  { subject, boundary, scope, worker, timestamps }: EvidenceRecord,
  ours?: Record<"class" | "worker", unknown>,
) {
  const name = (value: unknown) => nameSchema.safeParse(value).data;
  return {
    id: subject.id,
    input: boundary.input_ref,
    output: boundary.output_ref ?? "",
    scope,
    class: name(ours?.class),
    worker: name(worker ? `${worker.id}@${worker.version}`.slice(0, 200) : ours?.worker),
    occurredAt: new Date(timestamps.started_at),
  };
}

async function attemptsSoFar(db: Tx, caseIds: number[]) {
  const rows = await db.query<{ place: string; attempts: number }[]>`
    SELECT e.key || ' ' || c.external_id AS place, max(v.attempt) AS attempts
    FROM verdicts v JOIN cases c ON c.id = v.case_id JOIN evaluators e ON e.id = v.evaluator_id
    WHERE v.case_id = ANY(${arrayOf(caseIds, "int")}) GROUP BY 1`;
  return new Map(rows.map(({ place, attempts }) => [place, attempts]));
}
