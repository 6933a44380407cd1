import { sha256 } from "@/lib/common/digest";
import { conflict, forbidden, isProblem } from "@/lib/common/problem";
import { isSameChange } from "@/lib/rules/governance/approved-change";
import { summaryOf } from "@/lib/rules/governance/effect";
import { isEligible, refusalOf } from "@/lib/rules/governance/eligibility";
import { whyStale } from "@/lib/rules/governance/staleness";
import { readEvidence } from "@/lib/rules/ledger/upgrade";
import type { MotionStatus, NewVote } from "@/lib/schemas/motion";
import type { MotionEvidence } from "@/lib/schemas/motion-evidence";
import { operation, personOf, type Context } from "@/lib/server/core/access/operation";
import { governTask, record } from "@/lib/server/core/ledger/record";
import { governorsOf, mayJudge } from "@/lib/server/core/people/voters";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { suspendFailingJudges } from "@/lib/server/governance/suspension/suspend-judges";
import type { Tx } from "@/lib/server/platform/db";
import { decideOnEvidence } from "./decide-on-evidence";
import { findMotion } from "./find-motion";
import { gatherEvidence } from "./gather-evidence";
import { carryOut, closeMotion, storedEvidence } from "./life-cycle";

type Outcome = { status: MotionStatus; because?: string };

const staleProblem = (because: string) => conflict("stale", `This motion is stale, and changes nothing. ${because}`);

export const castVote = operation(
  "motions.vote",
  async (context, { id, ...vote }: NewVote & { id: string }): Promise<Outcome> => {
    const { motion, task } = await findMotion(context, id);
    if (!mayJudge(personOf(context).id, motion))
      throw forbidden("No one votes on their own motion. Ask another governor.");
    refuseUnlessOpen(motion);
    if (vote.evidenceSha256 !== motion.evidenceSha256) {
      throw conflict(
        "evidence_mismatch",
        "That is not the hash of this motion's evidence. Read the motion again, then vote.",
      );
    }
    const frozen = await storedEvidence(context.db, motion.evidenceSha256);
    if (sha256(frozen) !== motion.evidenceSha256) {
      throw conflict(
        "evidence_altered",
        "This motion's stored evidence no longer matches its hash, so no vote can rest on it.",
      );
    }
    const proposed = readEvidence(JSON.parse(frozen));
    const { status, because } = await decideOnEvidence(
      await suspendFailingJudges({ ...context, task }),
      (reader) => gatherEvidence(reader, proposed.proposal!),
      (tx, current, recheck) => countVote(tx, context, current, motion.id, vote, { proposed, recheck }),
    );
    // Thrown only now, so that the motion stays closed.
    if (status === "stale") throw staleProblem(because!);
    return { status };
  },
);

function refuseUnlessOpen({ status, closedBecause }: { status: string; closedBecause: string | null }) {
  if (status === "stale") throw staleProblem(closedBecause ?? "");
  if (status !== "open") throw conflict("motion_closed", `This motion was already ${status}.`);
}

async function openRow(tx: Tx, id: number) {
  const motion = await tx.orm.motion.findUniqueOrThrow({
    where: { id },
    omit: { citedLabels: true },
    include: { votes: true },
  });
  refuseUnlessOpen(motion);
  return motion;
}

async function countVote(
  tx: Tx,
  context: Context,
  task: Task,
  id: number,
  vote: NewVote,
  { proposed, recheck }: { proposed: MotionEvidence; recheck: () => Promise<MotionEvidence> },
): Promise<Outcome> {
  const motion = await openRow(tx, id);
  const userId = context.actor.id;
  const goStale = async (because: string, evidence?: MotionEvidence): Promise<Outcome> => {
    await closeMotion(tx, context, task, motion, "stale", { because, recheck: evidence });
    return { status: "stale", because };
  };
  const moved = whyStale(motion, task.state);
  if (moved) return goStale(moved);
  if (motion.votes.some((it) => it.userId === userId))
    throw conflict("already_voted", "You have already voted on this motion.");

  const { decision, reason } = vote;
  await tx.orm.vote.createMany({ data: { motionId: id, userId, decision, reason, at: context.now } });
  await record(tx, context, task.name, { type: "motion.voted", motion: id, ...vote });
  if (decision === "reject") {
    await closeMotion(tx, context, task, motion, "rejected", { because: reason });
    return { status: "rejected" };
  }

  // The approval of someone who has since stopped governing the task makes no quorum.
  const voted = [userId, ...motion.votes.map((it) => it.userId)];
  const approvers = (await governorsOf(tx, task.name)).filter((it) => voted.includes(it.id) && mayJudge(it.id, motion));
  if (approvers.length < task.state.policy.quorum) return { status: "open" };

  const today = await recheck().catch((error: unknown) => (isProblem(error) ? error : Promise.reject(error)));
  if (today instanceof Error) return goStale(today.message);
  if (!isEligible(today.checks)) return goStale(`On today's data, ${refusalOf(today.checks)}`, today);
  if (!isSameChange(today, proposed)) return goStale(`Today it would mean something else: ${summaryOf(today)}.`, today);
  await closeMotion(tx, context, task, motion, "approved", {
    selfApproved: voted.includes(motion.proposerId),
    recheck: today,
  });
  await carryOut(tx, context, task, motion, today);
  return { status: "approved" };
}

/** Any owner may withdraw a motion, so that one does not outlive its proposer's time on the team. */
export const withdrawMotion = operation(
  "motions.propose",
  async (context, { id, reason }: { id: string; reason: string }): Promise<Outcome> => {
    const { motion, task } = await findMotion(context, id);
    await governTask({ ...context, task }, async (tx, current) =>
      closeMotion(tx, context, current, await openRow(tx, motion.id), "withdrawn", { because: reason }),
    );
    return { status: "withdrawn" };
  },
);
