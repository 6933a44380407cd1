import { invalid } from "@/lib/common/problem";
import type { Proposal } from "@/lib/schemas/motion-evidence";
import { findSuite } from "@/lib/server/governance/suites/find-suites";
import { refuseUnknownEvaluators } from "@/lib/server/governance/suites/save-suite";
import type { Gathered, TaskReader } from "./gathered";

type SuiteProposal = Extract<Proposal, { kind: "suite" }>;

/** It names the version in force, so the motion goes stale rather than undo a regression that was added meanwhile. */
export async function gatherSuite({ db, task }: TaskReader, { suite, retire }: SuiteProposal): Promise<Gathered> {
  const name = suite?.name ?? retire;
  if (name === undefined || (suite && retire))
    throw invalid("invalid_input", "Give either `suite`, its next version, or `retire`, the name of one to retire.");
  if (suite) refuseUnknownEvaluators(task, suite);
  const { body: inForce, version } = await findSuite(db, task, name);
  return { facts: { kind: "suite", inForce, version, next: suite ?? null } };
}
