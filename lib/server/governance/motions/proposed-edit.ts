import { refuseIfStale } from "@/lib/common/stale-version";
import type { Proposal } from "@/lib/schemas/motion-evidence";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { latestRubricVersion } from "@/lib/server/evidence/rubrics/find-rubrics";
import { refuseStaleSuite } from "@/lib/server/governance/suites/find-suites";
import type { Tx } from "@/lib/server/platform/db";

/** A motion that carries an edit must have begun from the latest version, as a direct save must. */
export async function refuseStaleProposal(tx: Tx, task: Task, proposal: Proposal, basedOn: number | undefined) {
  if (proposal.kind === "policy") refuseIfStale("The policy", basedOn, task.state.policyVersion);
  if (proposal.kind === "rubric") {
    const { ref } = proposal.rubric;
    refuseIfStale(`The rubric ${ref}`, basedOn, latestRubricVersion(task, ref));
  }
  if (proposal.kind === "suite") await refuseStaleSuite(tx, task, proposal.suite?.name ?? proposal.retire!, basedOn);
}
