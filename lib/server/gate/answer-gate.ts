import type { Tx } from "@/lib/db";
import { canonicalJson } from "@/lib/json";
import { isBlockingGrader } from "@/lib/rules/evaluators";
import { HOLD_EXPIRED, isGating, positionOf, ruleOn, type GateFacts, type Ruling } from "@/lib/rules/governance/gate";
import type { GateAnswer } from "@/lib/schemas/gate";
import { addDays } from "@/lib/time";
import { nextActions } from "../attempts/next-actions";
import { readStandings, type StoredStanding } from "../calibration/standings";
import { withSuspensions } from "../governance/suspend-graders";
import { persistentDisagreement } from "../monitors/disagreement";
import type { TaskContext } from "../operation";
import type { Task } from "../tasks/find-task";
import { endHold, makeAnswerable, openHold } from "./holds";
import { readGatedCase, type GatedCase } from "./read-case";

/** What the gate says of a case now. An answer that differs from the last is recorded, and opens or ends its hold. */
export async function answerGate(given: TaskContext, externalId: string): Promise<GateAnswer> {
  const found = await readGatedCase(given.db, given.task, externalId);
  const standings = given.task.evaluators.some(isBlockingGrader) ? await readStandings(given, found.class) : [];
  const context = await withSuspensions(given, standings);
  const { db, task, now } = context;
  const { hold, last } = found;

  const ruled = ruleOn(task.state, await factsOf(context, found, standings), now);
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

  if (opens) await makeAnswerable(context, ask);
  const write = async (tx: Tx) => {
    if (!(await recordAnswer(tx, context, found, ruling, enforced))) return false;
    if (opens) await openHold(tx, task, found, ask, expiresAt);
    if (ends) await endHold(tx, context, found, ruling);
    return true;
  };
  const isWritten = await (opens || ends ? db.$transaction(write) : write(db));
  // Another request answered first. What it recorded is now part of the facts.
  return isWritten ? answer : answerGate(context, externalId);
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
  const [actions, disagreements] = await Promise.all([
    passing.length ? nextActions(db, { ...task, evaluators: passing }, found) : new Map(),
    persistentDisagreement(db, task.id, found.class),
  ]);
  const { hold } = found;
  return {
    ...found,
    verdicts,
    nextActions: actions,
    disagreements,
    classStatus: new Map(
      standings.filter((it) => it.class !== null).map((it) => [keyOfId(task, it.evaluatorId) ?? "", it.status]),
    ),
    gold: new Map(found.gold?.map(({ property, verdict, at }) => [property, { verdict, at: new Date(at) }])),
    hold: hold && { properties: hold.properties, deadline: hold.state === "ended" ? null : new Date(hold.expiresAt) },
  };
}

/** False if another answer has taken this one's number. */
async function recordAnswer(db: Tx, { task, now }: TaskContext, found: GatedCase, ruling: Ruling, enforced: boolean) {
  const written = await db.$executeRaw`
    INSERT INTO gate_answers (case_id, number, task_id, decision, enforced, position, reasons, verdicts, ledger_seq, ledger_hash, at)
    SELECT ${found.id}::int, ${(found.last?.number ?? 0) + 1}::int, ${task.id}::int, ${ruling.decision}::text, ${enforced}::bool,
      ${ruling.position}::text, ${JSON.stringify(ruling.reasons)}::jsonb, ${JSON.stringify(declaredVerdicts(task, found))}::jsonb,
      seq, hash, ${now}::timestamptz
    FROM ledger_entries ORDER BY seq DESC LIMIT 1
    ON CONFLICT DO NOTHING`;
  return written > 0;
}
