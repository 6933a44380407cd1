import { sha256 } from "@/lib/common/digest";
import { humanize } from "@/lib/common/format";
import { canonicalJson } from "@/lib/common/json";
import { isPastHitl } from "@/lib/rules/declaration-change";
import { effectOf, needsVotes, summaryOf } from "@/lib/rules/governance/effect";
import { fingerprintOf, whyStale } from "@/lib/rules/governance/staleness";
import { readEvidence } from "@/lib/rules/ledger/upgrade";
import { SYSTEM } from "@/lib/rules/permissions";
import { inPlainWords } from "@/lib/rules/plain-names";
import type { MotionEvidence } from "@/lib/schemas/motion-evidence";
import type { MotionOutcome } from "@/lib/schemas/motion-kind";
import type { TaskState } from "@/lib/schemas/task-state";
import type { Context } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import { notify } from "@/lib/server/core/notifications/notify";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { applyVoid } from "@/lib/server/evidence/gold/void-labels";
import { writeRubric } from "@/lib/server/evidence/rubrics/save-rubric";
import { queueAllHolds } from "@/lib/server/governance/gate/settle-holds";
import { writeRetirement, writeSuite } from "@/lib/server/governance/suites/save-suite";
import { queueStandings } from "@/lib/server/governance/suspension/suspend-judges";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { carryOutMending } from "./gather-mending";
import { keepWeeklySample } from "./weekly-sample";
import { noteTrust } from "./note-trust";

// Each step runs under the ledger's lock, and writes its entry together with its row.

type Open = { id: number; summary: string; reason: string };

async function storeEvidence(tx: Tx, evidence: MotionEvidence) {
  const body = canonicalJson(evidence);
  const data = { sha256: sha256(body), body };
  await tx.orm.motionEvidence.createMany({ data, skipDuplicates: true });
  return data.sha256;
}

/** The exact text that was hashed. */
export async function storedEvidence(db: Tx, hash: string) {
  return (await db.orm.motionEvidence.findUniqueOrThrow({ where: { sha256: hash } })).body;
}

/** Frozen evidence in today's shape, whichever version of the rules froze it. */
export const loadEvidence = async (db: Tx, hash: string) => readEvidence(JSON.parse(await storedEvidence(db, hash)));

/** Freezes the evidence and opens a motion on it. One that needs no vote is carried out at once. */
export async function openMotion(tx: Tx, context: Context, task: Task, evidence: MotionEvidence, reason: string) {
  const { actor, now } = context;
  const { kind } = evidence.facts;
  const shown = { kind, summary: summaryOf(evidence), reason, evidenceSha256: await storeEvidence(tx, evidence) };
  const quorum = needsVotes(evidence) ? task.state.policy.quorum : 0;
  const { id } = await tx.orm.motion.create({
    select: { id: true },
    data: {
      ...shown,
      taskId: task.id,
      status: "open",
      proposerId: actor.id,
      proposerName: actor.name,
      footing: fingerprintOf(task.state, kind),
      quorum,
      citedLabels: evidence.cited.labels,
      createdAt: now,
    },
  });
  await record(tx, context, task.name, { type: "motion.proposed", motion: id, ...shown });
  if (quorum) {
    const notice = {
      task: task.name,
      title: `Decide: ${shown.summary}`,
      message: `${actor.name} proposes it: ${reason}`,
    };
    await notify(tx, context, { ...notice, kind: "motion.opened", href: `/motions/${id}`, to: "motions.vote" });
  } else {
    await closeMotion(tx, context, task, { id, ...shown }, "approved");
    await carryOut(tx, context, task, { id, ...shown }, evidence);
  }
  return { id, status: quorum ? ("open" as const) : ("approved" as const), evidenceSha256: shown.evidenceSha256 };
}

type Closing = { because?: string; selfApproved?: boolean; recheck?: MotionEvidence };

export async function closeMotion(
  tx: Tx,
  context: Context,
  task: Task,
  motion: Open,
  outcome: MotionOutcome,
  closing: Closing = {},
) {
  const { because = null, selfApproved = false, recheck } = closing;
  const { id, summary, reason } = motion;
  const recheckSha256 = recheck ? await storeEvidence(tx, recheck) : null;
  await tx.orm.motion.updateMany({
    where: { id },
    data: { status: outcome, closedAt: context.now, closedBecause: because, selfApproved, recheckSha256 },
  });
  if (recheck && outcome === "approved") {
    await tx.execute`UPDATE motions SET cited_labels = ARRAY(
      SELECT DISTINCT unnest(cited_labels || ${arrayOf(recheck.cited.labels, "int")})) WHERE id = ${id}`;
  }
  await record(tx, context, task.name, {
    type: "motion.closed",
    motion: id,
    outcome,
    reason: because,
    selfApproved,
    recheckSha256,
  });
  await notify(tx, context, {
    task: task.name,
    kind: `motion.${outcome}`,
    title: `${humanize(outcome)}: ${inPlainWords(summary)}`,
    message: because ?? reason,
    href: `/motions/${id}`,
    to: "power.surrender",
  });
}

/** Makes the change of an approved motion, and closes the open motions that it makes stale. */
export async function carryOut(tx: Tx, context: Context, task: Task, { id, reason }: Open, evidence: MotionEvidence) {
  const { facts } = evidence;
  if (facts.kind === "rubric") await writeRubric(tx, context, task, facts.rubric);
  else if (facts.kind === "suite" && facts.next) await writeSuite(tx, context, task, facts.next);
  else if (facts.kind === "suite") await writeRetirement(tx, context, task, facts.inForce.name, reason);
  else if (facts.kind === "mend") await carryOutMending(tx, context, task, facts.act, { reason, motion: id });
  else if (facts.kind === "void") await applyVoid(tx, context, task, { target: facts.target, reason });
  else await record(tx, context, task.name, effectOf(evidence, id)!);
  if (facts.kind === "autonomy" && isPastHitl(facts.to))
    await keepWeeklySample(
      tx,
      context,
      task,
      facts.gold.map(({ property }) => property),
    );
  await noteTrust(tx, task, evidence, context.now);
  await queueStandings(tx, { task: task.name });
  await queueAllHolds(tx, task);
  await closeStale(tx, context, (await loadTask(tx, task.name))!, { id, before: task.state });
}

/** The motions that nothing has closed yet, oldest first. Some may be stale. */
export const unclosedMotions = (db: Tx, task: Task) =>
  db.orm.motion.findMany({
    where: { taskId: task.id, status: "open" },
    omit: { citedLabels: true },
    orderBy: { id: "asc" },
  });

/** A motion that has just taken effect, and the task as it was until then. */
type Cause = { id: number; before: TaskState };

export async function staleMotions(db: Tx, task: Task, cause?: Cause) {
  return (await unclosedMotions(db, task)).flatMap((motion) => {
    const because = whyStale(motion, task.state, cause && !whyStale(motion, cause.before) ? cause.id : undefined);
    return because ? { motion, because } : [];
  });
}

export async function closeStale(tx: Tx, context: Context, task: Task, cause?: Cause) {
  for (const { motion, because } of await staleMotions(tx, task, cause)) {
    await closeMotion(tx, { ...context, actor: SYSTEM }, task, motion, "stale", { because });
  }
}
