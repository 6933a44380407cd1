import { invalid } from "@/lib/common/problem";
import { summaryOf } from "@/lib/rules/governance/effect";
import { checksOf, isEligible, refusalOf } from "@/lib/rules/governance/eligibility";
import type { NewMotion, Preview, Proposed } from "@/lib/schemas/motion";
import type { Proposal } from "@/lib/schemas/motion-evidence";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { storeNotes, withNoteDigests } from "@/lib/server/evidence/rubrics/example-notes";
import { previewSuspensions, suspendFailingJudges } from "@/lib/server/governance/suspension/suspend-judges";
import { decideOnEvidence } from "./decide-on-evidence";
import { gather, gatherEvidence, groundsOf } from "./gather-evidence";
import { openMotion } from "./life-cycle";
import { findOpenTwin } from "./other-motions";
import { refuseStaleProposal } from "./proposed-edit";

/** Frozen evidence can never be erased, so it holds no note that may quote a case. */
const asFrozen = (proposal: Proposal): Proposal =>
  proposal.kind === "rubric" ? { ...proposal, rubric: withNoteDigests(proposal.rubric) } : proposal;

export const proposeMotion = taskOperation(
  "motions.propose",
  async (given, { reason, basedOn, ...proposal }: NewMotion): Promise<Proposed> => {
    const context = await suspendFailingJudges(given);
    return decideOnEvidence(
      context,
      (current) => gatherEvidence(current, asFrozen(proposal)),
      async (tx, task, read) => {
        await refuseStaleProposal(tx, task, proposal, basedOn);
        if (proposal.kind === "rubric") await storeNotes(tx, task.id, proposal.rubric);
        const evidence = await read();
        const { checks } = evidence;
        if (!isEligible(checks)) throw invalid("not_eligible", refusalOf(checks), checks);
        return { ...(await openMotion(tx, context, task, evidence, reason)), checks };
      },
    );
  },
);

/** The checks that a motion would face now. */
export const previewMotion = taskOperation("read", async (given, proposal: Proposal): Promise<Preview> => {
  const context = await previewSuspensions(given);
  const grounds = groundsOf(context, (await gather(context, asFrozen(proposal))).facts);
  const checks = checksOf(grounds);
  const twin = await findOpenTwin(context.db, context.task, grounds);
  return { summary: summaryOf(grounds), eligible: isEligible(checks), checks, openMotion: twin };
});
