import type { Tx } from "@/lib/db";
import { fromStoredText } from "@/lib/json";
import { quote } from "@/lib/problem";
import { overallVerdict, settleCriteria } from "@/lib/rules/derive-verdict";
import { toOutcome, type EvidencePacket } from "@/lib/schemas/evidence";
import { rubricsInForce } from "../rubrics/find-rubrics";
import type { Task } from "../tasks/find-task";
import type { Objection } from "./objections";
import type { PlannedCase } from "./plan-cases";
import type { PlannedVerdict } from "./plan-verdicts";

/** A case with no packet is its own evidence. */
const OWN_PARTS = ["input", "output", "reference", "intent"];

/** Replaces the claimed verdict of each evaluation that gives criteria with the one that its rubric derives. */
export async function judgeCriteria(db: Tx, task: Task, verdicts: PlannedVerdict[]): Promise<Objection[]> {
  const evaluations = verdicts.filter(({ given }) => given.criteria);
  if (!evaluations.length) return [];
  const rubrics = await rubricsInForce(db, task);
  const where = { caseId: { in: evaluations.map(({ subject }) => subject.id) } };
  const texts = await db.caseText.findMany({ where, select: { caseId: true, evidence: true } });
  const packets = new Map(texts.map(({ caseId, evidence }) => [caseId, evidence]));

  return evaluations.flatMap((verdict): Objection[] => {
    const { subject, evaluator, given } = verdict;
    const object = (code: string, message: string) => [
      { status: 422 as const, code, path: `${verdict.path}/criteria`, message },
    ];
    const { ref } = evaluator.evaluation_basis;
    const rubric = rubrics.get(ref);
    if (!rubric) return object("unknown_rubric", `Criteria need the rubric ${quote(ref)}, which has not been saved.`);
    const ids = given.criteria!.map(({ criterionId }) => criterionId);
    const stray = ids.find((id, index) => ids.indexOf(id) !== index || !rubric.criteria.some((it) => it.id === id));
    if (stray)
      return object("unknown_criterion", `${quote(stray)} is given twice, or is no criterion of ${quote(ref)}.`);

    const packet = fromStoredText<EvidencePacket>(
      subject.id ? packets.get(subject.id) : (subject as PlannedCase).text.evidence,
    );
    const refs = new Set(packet ? packet.items.map((item) => item.ref) : OWN_PARTS);
    const criteria = settleCriteria(rubric, given.criteria!, (it) => refs.has(it));
    verdict.outcome = toOutcome(overallVerdict(criteria, given.verdict));
    verdict.results = Object.fromEntries(criteria.map(({ id, result }) => [id, result]));
    return [];
  });
}
