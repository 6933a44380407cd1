import { chunks } from "@/lib/common/collections";
import { quote } from "@/lib/common/problem";
import { citableRefs, overallVerdict, settleCriteria } from "@/lib/rules/derive-verdict";
import { toOutcome, evidencePacketSchema } from "@/lib/schemas/ingest";
import type { Rubric } from "@/lib/schemas/rubric";
import { parseStoredText } from "@/lib/schemas/stored";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { rubricsInForce } from "@/lib/server/evidence/rubrics/find-rubrics";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import type { BatchFault } from "./batch-faults";
import type { PlannedCase } from "./plan-cases";
import type { PlannedVerdict } from "./plan-verdicts";

type Citable = { packet: boolean; refs: Set<string> };
type Parts = { reference: unknown; intent: unknown; evidence: string | null };

/** A packet may hold 1 MB, so only so many are in memory at once. */
const PACKETS_AT_ONCE = 200;

/**
 * Replaces the claimed verdict of each evaluation with the one that its rubric derives. A bare pass on a case with a
 * packet has left out every criterion, so it is derived too; any other bare verdict claims nothing that needs proof.
 */
export async function deriveVerdicts(db: Tx, task: Task, verdicts: PlannedVerdict[]): Promise<BatchFault[]> {
  const refs = new Set(task.state.rubrics.map(({ ref }) => ref));
  const evaluations = verdicts.filter(({ given, evaluator: { evaluation_basis: basis } }) => {
    if (given.criteria?.length) return true;
    return given.verdict === "pass" && refs.has(basis.ref) && (basis.kind === "rubric" || given.criteria);
  });
  if (!evaluations.length) return [];
  const rubrics = await rubricsInForce(db, task);
  const stored = await storedEvidence(db, evaluations);

  return evaluations.flatMap((verdict) => {
    const { subject, evaluator, given } = verdict;
    const rubric = rubrics.get(evaluator.evaluation_basis.ref);
    const faults = [...criteriaFaults(verdict, rubric)];
    if (!rubric || faults.length) return faults;
    const evidence = subject.id ? stored.get(subject.id) : toCitable((subject as PlannedCase).text);
    if (!given.criteria && !evidence?.packet) return [];
    const criteria = settleCriteria(rubric, given.criteria ?? [], (ref) => evidence?.refs.has(ref) ?? false);
    verdict.outcome = toOutcome(overallVerdict(criteria, given.verdict));
    verdict.results = Object.fromEntries(criteria.map(({ id, result }) => [id, result]));
    return [];
  });
}

function* criteriaFaults({ path, given, evaluator }: PlannedVerdict, rubric?: Rubric): Generator<BatchFault> {
  const ref = quote(evaluator.evaluation_basis.ref);
  if (!rubric) {
    const message = `Criteria need the rubric ${ref}, which has not been saved.`;
    return yield { status: 422, code: "unknown_rubric", path: `${path}/criteria`, message };
  }
  const open = new Set(rubric.criteria.map(({ id }) => id));
  for (const [index, { criterionId }] of (given.criteria ?? []).entries()) {
    if (open.delete(criterionId)) continue;
    const [code, fault] = rubric.criteria.some(({ id }) => id === criterionId)
      ? ["repeated_criterion", "is given twice"]
      : ["unknown_criterion", `is no criterion of ${ref}`];
    yield {
      status: 422,
      code,
      path: `${path}/criteria/${index}/criterionId`,
      message: `${quote(criterionId)} ${fault}.`,
    };
  }
}

function toCitable({ reference, intent, evidence }: Parts): Citable {
  const packet = parseStoredText(evidencePacketSchema, evidence);
  return { packet: packet !== null, refs: new Set(citableRefs({ reference, intent, evidence: packet })) };
}

/** What can be cited on each stored case. One whose text was erased is absent. */
async function storedEvidence(db: Tx, evaluations: PlannedVerdict[]) {
  const citable = new Map<number, Citable>();
  const ids = new Set(evaluations.map(({ subject }) => subject.id).filter(Boolean));
  for (const some of chunks([...ids], PACKETS_AT_ONCE)) {
    const rows = await db.query<(Parts & { id: number })[]>`
      SELECT case_id AS id, nullif(reference IS NOT NULL, false) AS reference,
        nullif(intent IS NOT NULL, false) AS intent, evidence
      FROM case_texts WHERE case_id = ANY(${arrayOf(some, "int")})`;
    for (const row of rows) citable.set(row.id, toCitable(row));
  }
  return citable;
}
