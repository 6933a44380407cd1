import type { GivenLabel, ReviewVerdict } from "@/lib/schemas/review";
import type { Rubric } from "@/lib/schemas/rubric";

/** How long a case stays with a person who shows no sign of working on it. */
export const LEASE_MS = 15 * 60_000;

/** After this many holds of the gate in a row, a person gets a sampled case, so that calibration never starves. */
const URGENT_RUN = 3;

/** The longest run of follow-up reads, or of other cases, while both wait. */
const MIXED_RUN = 3;

/** How many of a person's latest cases `kindToServe` needs. */
export const RECENT_CASES = (URGENT_RUN + 1) * MIXED_RUN;

export type QueueKind = "hold" | "follow-up" | "other";

/**
 * Which of the waiting kinds of case a person gets next, given their latest cases, newest first. Follow-up reads are
 * mixed in by the toss of a coin, from 0 to 1, so that no one can tell that a case was failed before.
 */
export function kindToServe(waiting: ReadonlySet<QueueKind>, latest: QueueKind[], coin: number): QueueKind {
  const runOf = (kind: QueueKind, among: QueueKind[], length: number) =>
    among.slice(0, length).filter((it) => it === kind).length === length;
  if (waiting.has("hold") && (waiting.size === 1 || !runOf("hold", latest, URGENT_RUN))) return "hold";
  if (!waiting.has("follow-up")) return "other";
  if (!waiting.has("other")) return "follow-up";
  const unhurried = latest.filter((it) => it !== "hold");
  if (runOf("other", unhurried, MIXED_RUN)) return "follow-up";
  return coin < 0.5 && !runOf("follow-up", unhurried, MIXED_RUN) ? "follow-up" : "other";
}

const WORST_FIRST: ReviewVerdict[] = ["fail", "cannot-judge", "pass"];

/** The verdict that a score and the required criteria come to: the worst of them. Undefined if there are neither. */
export function impliedVerdict(rubric: Rubric | null, { score, criteria }: Pick<GivenLabel, "score" | "criteria">) {
  const given = new Map(Object.entries(criteria ?? {}));
  const required = given.size && rubric ? rubric.criteria.filter((it) => it.required) : [];
  const results = required.map(({ id }) => given.get(id) ?? "cannot-judge");
  if (rubric?.scale && score != null) results.push(score >= rubric.scale.passAt ? "pass" : "fail");
  return WORST_FIRST.find((verdict) => results.includes(verdict));
}

/** The criteria pass, but the person could not give the score that the rubric also asks for. */
export const isUnscored = (rubric: Rubric | null, label: GivenLabel) =>
  !!rubric?.scale &&
  label.score == null &&
  label.verdict === "cannot-judge" &&
  impliedVerdict(rubric, label) === "pass";

/** Why a label does not fit its rubric, as the field and the cause. */
export function labelFault(rubric: Rubric | null, label: GivenLabel): [field: string, cause: string] | null {
  const { score, verdict } = label;
  if (rubric?.scale && score != null && (score < rubric.scale.min || score > rubric.scale.max))
    return ["score", `The score must be from ${rubric.scale.min} to ${rubric.scale.max}.`];
  const unknown = Object.keys(label.criteria ?? {}).find((id) => !rubric?.criteria.some((it) => it.id === id));
  if (unknown) return ["criteria", `The rubric has no criterion ${JSON.stringify(unknown)}.`];
  const implied = impliedVerdict(rubric, label);
  if (!verdict && !implied) return ["verdict", "Give a verdict: pass, fail or cannot-judge."];
  if (verdict && implied && verdict !== implied && !isUnscored(rubric, label))
    return ["verdict", `By the rubric, this score and these criteria come to ${implied}, not ${verdict}.`];
  return null;
}
