import { isPastHitl } from "@/lib/rules/declaration-change";
import { isJudge } from "@/lib/rules/evaluators";
import { awaitsRead, demotes, describeEscape, isOverLimit, isStrict } from "@/lib/rules/governance/demotion";
import { isGating } from "@/lib/rules/governance/gate";
import { inScope } from "@/lib/rules/governance/wording";
import { stepTo, type Finding } from "@/lib/rules/monitors/finding";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { TaskReader } from "@/lib/server/governance/motions/gathered";
import { allowedGold, goldAlarm, goldWindow, type FoundEscape, type ScopePosition } from "./gold-escapes";
import { judgedCases } from "./verdict-escapes";

/** The machine evaluators that judge a scope's work without being able to stop it. */
const watchersAt = ({ evaluators, state }: Task, { position }: ScopePosition) =>
  evaluators.filter(
    (it) => it.technique !== "human" && !isGating(state.declaration, position, it) && !state.suspended.includes(it.key),
  );

/** All that could demote a scope, read as it is asked for. */
async function* groundsToDemote(reader: TaskReader, at: ScopePosition) {
  const strict = isStrict(reader.task.state.declaration);
  for (const gold of await allowedGold(reader, at)) {
    yield goldAlarm(reader, gold);
    if (strict) yield goldWindow(reader, { ...gold, cases: gold.cases.filter((it) => !awaitsRead(it, reader.now)) });
  }
  for (const evaluator of watchersAt(reader.task, at).filter(({ authority }) => authority === "blocking")) {
    if (isJudge(evaluator)) yield judgedCases(reader, at, evaluator, "latest_verdicts");
    if (strict || !isJudge(evaluator)) yield judgedCases(reader, at, evaluator, "verdict_window");
  }
}

/** The first evidence that too much bad work gets through a scope, if there is any. */
export async function findEscape(reader: TaskReader, at: ScopePosition): Promise<FoundEscape | null> {
  for await (const found of groundsToDemote(reader, at))
    if (found && demotes(found.escape, reader.task.state)) return found;
  return null;
}

async function* declaredWindows(reader: TaskReader, at: ScopePosition) {
  for (const gold of await allowedGold(reader, at)) yield goldWindow(reader, gold);
  for (const evaluator of watchersAt(reader.task, at)) yield judgedCases(reader, at, evaluator, "verdict_window");
}

/** A declared window with too many fails may be bad luck, so where it has not demoted, it alerts. */
export async function watchEscapes(reader: TaskReader): Promise<Finding[]> {
  const { name, evaluators, state } = reader.task;
  const findings: Finding[] = [];
  for (const at of state.positions.filter(({ position }) => isPastHitl(position))) {
    for await (const found of declaredWindows(reader, at)) {
      if (!found || !isOverLimit(found.escape.failRate, state.policy)) continue;
      const { evaluator, property } = found.escape;
      const isAdviser = evaluators.some(({ key, authority }) => key === evaluator && authority === "advisory");
      const outcome = isAdviser
        ? "It has no authority, so the task keeps its position."
        : "One window can be bad luck, so the task is demoted by itself only on more evidence.";
      findings.push({
        kind: "escapes",
        severity: "warning",
        evaluator,
        class: null,
        subject: evaluator ? (at.scope ?? undefined) : JSON.stringify([at.scope, property]),
        title: `${isAdviser ? "An evaluator with no authority finds too much bad work" : "Too much bad work may be getting through"}${inScope(at.scope)}`,
        message: `${describeEscape(found.escape, state.policy)} ${outcome}`,
        nextStep: stepTo("Consider a demotion", name, "governance", { scope: at.scope }),
      });
    }
  }
  return findings;
}
