import { invalid } from "@/lib/common/problem";
import type { Cases } from "@/lib/rules/calibration/cases";
import { isBlockingJudge, isJudge } from "@/lib/rules/evaluators";
import { pairedTallies } from "@/lib/rules/governance/gold-tallies";
import type { IncumbentFacts } from "@/lib/schemas/motion-evidence";
import { findEvaluator, type Task, type TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { findSaving } from "@/lib/server/work/training/saving";
import type { Gathered, TaskReader } from "./gathered";
import { measureForDecision } from "./judge-facts";

const COMPARED_CASES = 10_000;

export function findJudge(task: Task, key: string): TaskEvaluator {
  const evaluator = findEvaluator(task, key);
  if (isJudge(evaluator)) return evaluator;
  throw invalid("not_a_grader", `${key} is not an LLM judge or a classifier. Its authority is set in the declaration.`);
}

/** A suspended judge already holds the authority, so its succession is the lifting of its suspension. */
export async function gatherSuccession(
  reader: TaskReader,
  key: string,
  kind: "succession" | "lift",
): Promise<Gathered> {
  const { task } = reader;
  const candidate = findJudge(task, key);
  const { facts, design, cases, cited } = await measureForDecision(reader, candidate, { candidate });
  const shared = { gold: [cited], versionsTried: await judgesTried(reader, candidate.property) };
  if (kind === "lift" || task.state.suspended.includes(key))
    return { ...shared, facts: { kind: "lift", candidate: facts } };

  const incumbents: IncumbentFacts[] = [];
  for (const rival of task.evaluators) {
    if (!isBlockingJudge(rival) || rival.property !== candidate.property || rival === candidate) continue;
    const incumbent = await measureForDecision(reader, rival, { candidate });
    incumbents.push({
      ...incumbent.facts,
      paired: pairedTallies(design, incumbent.measurable(cases), key, rival.key),
      agreement: await directAgreement(reader, candidate, rival),
    });
  }
  const saving = await findSaving(reader.db, task, key, reader.now);
  const bestOf = contendersOn(cases, task, candidate);
  return { ...shared, facts: { kind, candidate: facts, incumbents, bestOf, ...(saving && { saving }) } };
}

/** The advisory judges with a verdict on these cases, the candidate included. Retiring one does not take back its try. */
function contendersOn(cases: Cases, task: Task, { key, property }: TaskEvaluator) {
  const measured = new Set([key, ...cases.kindCounts().flatMap(({ kind }) => Object.keys(kind.verdicts))]);
  for (const blocking of task.evaluators.filter(isBlockingJudge))
    if (blocking.key !== key) measured.delete(blocking.key);
  return [...measured].filter((it) => isJudgeOf(property, it)).length;
}

const isJudgeOf = (property: string, key: string) =>
  ["llm_judge", "classifier"].some((technique) => key.startsWith(`${property}:${technique}:`));

/** Every judge ever declared for a property, and every draft that was run and never declared. */
async function judgesTried({ db, task }: TaskReader, property: string) {
  const declared = await db.orm.evaluator.findMany({ where: { taskId: task.id }, select: { key: true } });
  const drafts = await db.orm.runnable.count({
    where: { taskId: task.id, status: { not: "registered" }, identity: { path: ["property"], equals: property } },
  });
  return drafts + declared.filter(({ key }) => isJudgeOf(property, key)).length;
}

async function directAgreement({ db, task }: TaskReader, one: TaskEvaluator, other: TaskEvaluator) {
  const [counts] = await db.query<[IncumbentFacts["agreement"]]>`
    SELECT count(*)::int AS cases, count(*) FILTER (WHERE kinds > 1)::int AS differ
    FROM (SELECT id FROM cases WHERE task_id = ${task.id} ORDER BY occurred_at DESC, id DESC LIMIT ${COMPARED_CASES}) c,
      LATERAL (SELECT count(*) AS judged, count(DISTINCT verdict) AS kinds FROM verdicts
        WHERE case_id = c.id AND evaluator_id IN (${one.id}, ${other.id}) AND counted) v
    WHERE judged = 2`;
  return counts;
}
