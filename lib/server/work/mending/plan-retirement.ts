import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatList } from "@/lib/common/format";
import { isGoverned } from "@/lib/rules/declaration-change";
import { isBlockingJudge } from "@/lib/rules/evaluators";
import { whyNotRetired, withoutEvaluators } from "@/lib/rules/mending";
import { readersOf } from "@/lib/rules/runner/derived-judges";
import type { ActOf } from "@/lib/schemas/mending";
import { closeAlerts } from "@/lib/server/core/alerts/close-alerts";
import { findEvaluator } from "@/lib/server/core/tasks/find-task";
import { findDerived } from "@/lib/server/work/training/find-derived";
import { NO_OBSTACLE, refused, type Plan, type Planner } from "./plan";

export async function planRetirement({ db, task }: Planner, act: ActOf<"retire">): Promise<Plan> {
  const { evaluator, successor = null } = act;
  const { state, evaluators } = task;
  const { technique, property } = findEvaluator(task, evaluator);
  const name = evaluatorName(evaluator);
  const summary = successor ? `Replace ${name} by ${evaluatorName(successor)}` : `Retire ${name}`;
  const peers = evaluators.filter((it) => it.property === property && it.key !== evaluator);
  const leavesNoGold =
    technique === "human" && peers.some(isBlockingJudge) && !peers.some((it) => it.technique === "human");
  const why = leavesNoGold
    ? `A judge that can stop cases for ${property} is measured against these people's labels.`
    : whyNotRetired(state, evaluator, successor);
  if (why) return refused(summary, "cannot_retire", why);

  const readers = readersOf(await findDerived(db, task), [evaluator]);
  const blocking = evaluators.find((it) => isBlockingJudge(it) && readers.includes(it.key));
  if (blocking) {
    const needs = `${evaluatorName(blocking)} can stop cases, and needs the verdicts of ${name}.`;
    return refused(summary, "cannot_retire", `${needs} Hand that authority off, or fall back, first.`);
  }

  const heirs = state.predecessors.filter((it) => it.predecessor === evaluator).map((it) => it.evaluator);
  const suites = await db.query<{ name: string }[]>`
    SELECT name FROM (SELECT DISTINCT ON (name) * FROM suites WHERE task_id = ${task.id} ORDER BY name, version DESC) s
    WHERE NOT retired AND strpos(body::text, ${JSON.stringify(evaluator)}) > 0`;
  return {
    ...NO_OBSTACLE,
    summary,
    effects: [
      successor !== null && `${evaluatorName(successor)} stops the cases that it fails, and runs wherever ${name} did.`,
      `${name} leaves the declaration and the dashboards, and its alerts close.`,
      technique === "human"
        ? "The labels given under it stay stored."
        : "Its verdicts stay stored. New ones are refused, so stop sending them first.",
      readers.length > 0 && `${formatList(readers.map(evaluatorName))} will stop judging, for want of its verdicts.`,
      heirs.length > 0 && `A fallback from ${formatList(heirs.map(evaluatorName))} will go to people, not to it.`,
      suites.length > 0 &&
        `The suite ${formatList(suites.map((it) => it.name))} names it, and will need a new version.`,
    ].filter((it) => it !== false),
    motionBecause:
      successor && isGoverned(state)
        ? "The task has a judge that can stop cases, or runs without a person's approval, so what stops a case changes only by a vote."
        : null,
    event: {
      type: "evaluator.retired",
      evaluator,
      successor,
      declaration: withoutEvaluators(state, [evaluator], successor),
    },
    apply: (tx, { now }) => closeAlerts(tx, { task, now }, { evaluator }, { because: "Its evaluator was retired." }),
  };
}
