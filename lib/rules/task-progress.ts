import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import type { HomeTask, Milestone, NextStep, Progress } from "@/lib/schemas/home";
import type { Policy } from "@/lib/schemas/policy";
import { rankOf } from "./task-state";

type Judge = Pick<
  HomeTask["graders"][number],
  "key" | "property" | "status" | "authority" | "suspended" | "classesBelow" | "canDraw" | "tpr" | "tnr"
>;

export type ProgressFacts = Pick<HomeTask, "task" | "status" | "position" | "caseCount" | "queued" | "disputed"> & {
  graders: Judge[];
  policy: Pick<Policy, "minTpr" | "minTnr">;
  /** Whether people have settled any case as a pass or a fail. */
  hasGold: boolean;
  /** The oldest motion that can still be voted on. It is for others if this person proposed it, or has voted. */
  openMotion: { id: number; isForOthers: boolean } | null;
  /** The keys of the judges that have handed their authority to another. */
  replaced: string[];
};

const isBlocking = ({ authority }: Judge) => authority === "blocking";
const isTrusted = (judge: Judge) => isBlocking(judge) && !judge.suspended;
/** What a handoff asks of the judge's own labels. The motion's other checks are shown where it is proposed. */
const isProven = ({ status, classesBelow }: Judge) => status === "meets" && !classesBelow.length;
const lacksLabels = ({ status }: Judge) => status !== "meets" && status !== "below";
const isFailing = ({ status, classesBelow }: Judge) => status === "below" || classesBelow.length > 0;

/** Where a task stands on the way from its first labels to autonomy, and the one thing to do next. */
export function progressOf(facts: ProgressFacts): Progress {
  const { caseCount, hasGold, graders, status, position } = facts;
  const milestones: [Milestone, boolean][] = [
    ["cases", caseCount > 0],
    ["labels", hasGold],
    ["judge", graders.some((it) => it.status === "meets")],
    ["handoff", status === "active" && graders.some(isTrusted)],
    ["autonomy", rankOf(position) > rankOf("hitl")],
  ];
  return { reached: milestones.flatMap(([name, holds]) => (holds ? name : [])), next: nextStep(facts) };
}

/** A decision that waits comes first, then mending what has authority, and only then gaining more. */
function nextStep(facts: ProgressFacts): NextStep {
  const { task, status, position, caseCount, hasGold, graders, openMotion, replaced } = facts;
  const forOwner = (text: string, page: string): NextStep => ({ text, href: taskPath(task, page), role: "owner" });
  const handOver = ({ key }: Judge) => forOwner(`Propose a handoff to ${evaluatorName(key)}`, "governance");
  const lookInto = ({ key }: Judge): NextStep => ({
    text: `See what ${evaluatorName(key)} gets wrong`,
    href: taskPath(task, "judges", key),
    role: null,
  });

  if (openMotion) {
    const { id, isForOthers } = openMotion;
    const href = `/motions/${id}`;
    return isForOthers
      ? { text: `Wait for the votes on motion ${id}`, href, role: null }
      : { text: `Vote on motion ${id}`, href, role: "governor" };
  }
  if (status === "pending") return forOwner("Put its declaration to a vote", "governance");
  if (!caseCount) return { text: "Bring in the first cases", href: withQuery("/import", { task }), role: "owner" };
  if (!hasGold) return getLabels(facts);
  if (!graders.length && position !== "autonomous") return forOwner("Give it a judge", "evaluators");

  const blocking = graders.filter(isBlocking);
  // Best first, as on the calibration page: by how far the weaker rate is over its bar.
  const margin = ({ tpr, tnr }: Judge) =>
    Math.min((tpr.estimate ?? 0) - facts.policy.minTpr, (tnr.estimate ?? 0) - facts.policy.minTnr);
  const candidates = graders.filter((it) => !isBlocking(it) && isProven(it)).sort((a, b) => margin(b) - margin(a));
  const weak = blocking.find((it) => it.suspended) ?? blocking.find((it) => !isProven(it));
  if (weak) {
    if (isProven(weak)) return forOwner(`Propose to trust ${evaluatorName(weak.key)} again`, "governance");
    if (!isFailing(weak)) return getLabels(facts);
    const successor = candidates.find(({ property }) => property === weak.property);
    return successor ? handOver(successor) : lookInto(weak);
  }

  if (!blocking.length && graders.length) {
    const candidate = candidates.find(({ key }) => !replaced.includes(key)) ?? candidates[0];
    if (candidate) return handOver(candidate);
    return graders.some(lacksLabels) ? getLabels(facts) : lookInto(graders[0]!);
  }
  if (position !== "autonomous") return forOwner("See what more autonomy takes", "governance");
  return facts.disputed || facts.queued
    ? getLabels(facts)
    : { text: "Watch for drift", href: taskPath(task, "drift"), role: null };
}

/** Work that already waits comes before drawing more. */
function getLabels({ task, queued, disputed, hasGold, graders }: ProgressFacts): NextStep {
  if (queued) {
    return {
      text: `Label ${plural(queued, "queued case")}`,
      href: withQuery("/review/label", { task }),
      role: "reviewer",
    };
  }
  if (disputed) {
    return { text: `Rule on ${plural(disputed, "dispute")}`, href: taskPath(task, "agreement"), role: "owner" };
  }
  if (graders.length && !graders.some(({ canDraw }) => canDraw))
    return { text: "Bring in more cases to label", href: withQuery("/import", { task }), role: "owner" };
  return {
    text: hasGold ? "Sample more cases to label" : "Sample cases for people to label",
    href: withQuery(taskPath(task, "samples"), { draw: 1 }),
    role: "owner",
  };
}
