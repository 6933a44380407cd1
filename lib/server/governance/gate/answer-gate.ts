import { canonicalJson } from "@/lib/common/json";
import { addDays } from "@/lib/common/time";
import { HOLD_EXPIRED, isGating, positionOf, ruleOn, type GateFacts, type Ruling } from "@/lib/rules/governance/gate";
import type { GateAnswer } from "@/lib/schemas/gate";
import type { StoredStanding } from "@/lib/schemas/standing";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { nextActions } from "@/lib/server/evidence/attempts/next-actions";
import { refreshIfOutdated } from "@/lib/server/evidence/calibration/standings";
import { suspendFailingJudges } from "@/lib/server/governance/suspension/suspend-judges";
import { unsealForGate } from "@/lib/server/evidence/holdout/seals";
import type { Tx } from "@/lib/server/platform/db";
import { groupCalls } from "@/lib/server/platform/db/group-calls";
import { noteLiveTraffic } from "@/lib/server/platform/db/priority";
import { judgeWithoutJob } from "@/lib/server/work/runner/instant-verdicts";
import { endHold, declareHumanEvaluators } from "./holds";
import { readGatedCase, type GatedCase } from "./read-case";
import { recordAnswer, type NewAnswer } from "./record-answer";

/** What the gate says of a case now. An answer that differs from the last is recorded, and opens or ends its hold. */
export async function answerGate(given: TaskContext, externalId: string): Promise<GateAnswer> {
  noteLiveTraffic();
  const found = await readJudgedCase(given, externalId);
  const standings = await refreshIfOutdated(given, found.standings, found.class);
  const context = await suspendFailingJudges(given, standings);
  const { db, task, now } = context;
  const { hold, last } = found;

  const ruled = ruleOn(task.state, await factsOf(context, found, standings), now);
  const wanted = found.sealed.filter((property) => ruled.ask.includes(property));
  if (wanted.length) {
    await db.transaction((tx) => unsealForGate(tx, task, found.id, wanted, now));
    return answerGate(context, externalId);
  }
  const ruling: Ruling =
    hold?.state === "expired" ? { ...ruled, decision: "block", reasons: [HOLD_EXPIRED], ask: [] } : ruled;
  const { decision, reasons } = ruling;
  const enforced = task.state.declaration.deployment !== "shadow";
  const ask = enforced ? ruling.ask : [];
  const isOpen = hold?.state === "open";
  const expiresAt = isOpen ? new Date(hold.expiresAt) : addDays(now, task.state.policy.holdHours / 24);
  const answer = { decision, enforced, reasons, expiresAt: ask.length ? expiresAt.toISOString() : null };

  const opens = ask.length > 0 && (!isOpen || ask.some((property) => !hold.properties.includes(property)));
  const ends = isOpen && decision !== "hold";
  const isRepeat =
    last?.decision === decision && last.enforced === enforced && canonicalJson(last.reasons) === canonicalJson(reasons);
  if (isRepeat && !opens && !ends) return answer;

  if (opens) await declareHumanEvaluators(context, ask);
  const record: NewAnswer = {
    caseId: found.id,
    number: (last?.number ?? 0) + 1,
    taskId: task.id,
    decision,
    enforced,
    position: ruling.position,
    reasons,
    verdicts: declaredVerdicts(task, found),
    at: now,
    hold: opens ? { properties: ask, class: found.class, expiresAt, isQueued: found.isQueued } : undefined,
  };
  const write = async (tx: Tx) => {
    const isFirst = await recordAnswer(tx, record);
    if (isFirst && ends) await endHold(tx, context, found, ruling);
    return isFirst;
  };
  const isWritten = await (ends ? db.transaction(write) : write(db));
  // Another request answered first. What it recorded is now part of the facts.
  return isWritten ? answer : answerGate(context, externalId);
}

const judgeInGroup = groupCalls<{ context: TaskContext; keys: string[]; caseId: number }, boolean>({
  keyOf: ({ context, keys }) => JSON.stringify([context.task.id, context.task.state.declaration.version, keys]),
  async run(_db, calls) {
    const { context, keys } = calls.at(-1)!;
    const judged = await judgeWithoutJob(context, keys, [...new Set(calls.map(({ caseId }) => caseId))]);
    return calls.map(() => judged);
  },
});

/** A gating classifier, cascade or exact check of the console's own gives its verdict now, if its job has not yet. */
async function readJudgedCase(context: TaskContext, externalId: string) {
  const found = await readGatedCase(context, externalId);
  const { state, evaluators } = context.task;
  const position = positionOf(state, found.scope);
  const missing = evaluators
    .filter((it) => it.configDigest && isGating(state.declaration, position, it))
    .flatMap(({ id, key }) => (found.verdicts?.some(({ evaluatorId }) => evaluatorId === id) ? [] : key));
  return missing.length && (await judgeInGroup(context.db, { context, keys: missing, caseId: found.id }))
    ? readGatedCase(context, externalId)
    : found;
}

const keyOfId = (task: Task, evaluatorId: number) => task.evaluators.find(({ id }) => id === evaluatorId)?.key;

const declaredVerdicts = (task: Task, { verdicts }: GatedCase) =>
  (verdicts ?? []).flatMap(({ evaluatorId, ...verdict }) => {
    const evaluator = keyOfId(task, evaluatorId);
    return evaluator ? { evaluator, ...verdict } : [];
  });

async function factsOf({ db, task }: TaskContext, found: GatedCase, standings: StoredStanding[]): Promise<GateFacts> {
  const verdicts = new Map(declaredVerdicts(task, found).map(({ evaluator, outcome }) => [evaluator, outcome]));
  const position = positionOf(task.state, found.scope);
  const passing = task.evaluators.filter(
    (it) => isGating(task.state.declaration, position, it) && verdicts.get(it.key) === "pass",
  );
  const actions =
    passing.length && found.mayHaveFailed ? await nextActions(db, { ...task, evaluators: passing }, found) : [];
  const { hold } = found;
  return {
    ...found,
    verdicts,
    contested: [...actions].flatMap(([evaluator, action]) => (action === "stop" ? [] : evaluator)),
    classStatus: new Map(
      standings.filter((it) => it.class !== null).map((it) => [keyOfId(task, it.evaluatorId) ?? "", it.status]),
    ),
    gold: new Map(found.gold?.map(({ property, verdict, at }) => [property, { verdict, at: new Date(at) }])),
    hold: hold && { properties: hold.properties, deadline: hold.state === "ended" ? null : new Date(hold.expiresAt) },
  };
}
