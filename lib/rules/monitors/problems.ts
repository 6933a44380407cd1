import { groupBy } from "@/lib/common/collections";
import { formatCount, formatList } from "@/lib/common/format";
import type { Alert } from "@/lib/schemas/alert";
import { inClass, titleName } from "./finding";

// A problem is the alerts of a task that share a cause. People are shown problems, and programs get each alert.

/** What each kind of alert is a sign of. The kinds are in order, the worst first. */
const SIGN_OF = {
  drift: "accuracy",
  below: "accuracy",
  stale: "age",
  stopped: "running",
  silent: "running",
  escapes: "bad_work",
  exact_check: "bad_work",
  disagreement: "disagreement",
  class_below: "accuracy",
  abstention: "accuracy",
  under_bar: "accuracy",
  stale_soon: "age",
  passed_on: "accuracy",
  verdict_shift: "accuracy",
  labels_stopped: "labels_stopped",
  cost: "cost",
  review_overdue: "review_overdue",
} satisfies Record<Alert["kind"], string>;
const KINDS = Object.keys(SIGN_OF);

/** `about` is an evaluator's key or a property, or null for the whole task. */
export const causeOf = (kind: Alert["kind"], about: string | null) =>
  about === null ? SIGN_OF[kind] : `${SIGN_OF[kind]}:${about}`;

/** Lower is worse: by severity, then by kind, and overall before one class. */
const rankOf = ({ severity, kind, class: name }: Alert) =>
  2 * ((severity === "critical" ? 0 : KINDS.length) + KINDS.indexOf(kind)) + Number(name !== null);

export const worstFirst = (alerts: readonly Alert[]) => alerts.toSorted((a, b) => rankOf(a) - rankOf(b) || a.id - b.id);

/** `worst` speaks for the problem. `alerts` holds it too, first. */
export type Problem = { worst: Alert; alerts: Alert[] };

export const isWorse = (now: Problem, before: Problem) => rankOf(now.worst) < rankOf(before.worst);

/**
 * Of open problems, those that no one has acknowledged come first, and of those the worst. Closed alerts are one problem
 * only if they closed together, and the latest come first.
 */
export function toProblems(alerts: readonly Alert[]): Problem[] {
  const groups = groupBy(worstFirst(alerts), ({ task, cause, closedAt }) => JSON.stringify([task, cause, closedAt]));
  return [...groups.values()]
    .map((group) => ({ worst: group[0]!, alerts: group }))
    .sort(
      ({ worst: a }, { worst: b }) =>
        (b.closedAt ?? "").localeCompare(a.closedAt ?? "") || Number(!!a.acknowledged) - Number(!!b.acknowledged),
    );
}

const withoutClass = ({ title, class: name }: Alert) => title.replace(inClass(name), "");

/** One thing that is wrong, such as "It is below the bar", with its alert for each class in which that holds. */
export type Symptom = { says: string; classes: Alert[] };

/** A problem in words: its worst alert, then whatever the title leaves unsaid. */
export function describeProblem({ worst, alerts }: Problem) {
  const name = worst.evaluator && `${titleName(worst.evaluator)} `;
  const alike = [...groupBy(alerts, withoutClass)];
  const [[headline, likeWorst]] = alike as [[string, Alert[]]];
  const isOfClasses = worst.class !== null && likeWorst.length > 1;
  const symptoms = alike.slice(likeWorst.length > 1 ? 0 : 1).map(([title, group]): Symptom => ({
    says: name && title.startsWith(name) ? `It ${title.slice(name.length)}` : title,
    classes: group.filter((it) => it.class !== null),
  }));
  const needsClass = isOfClasses && !worst.message.includes(inClass(worst.class));
  return {
    title: isOfClasses ? `${headline} in ${formatCount(likeWorst.length)} classes` : worst.title,
    message: needsClass ? `In “${worst.class}”: ${worst.message}` : worst.message,
    symptoms: symptoms.filter(({ says, classes }) => classes.length > 0 || says !== headline),
  };
}

export const SUSPENDED = "It is suspended: people decide its cases until a motion lifts that or replaces it.";

/** How many classes are named before the rest are counted. */
export const CLASSES_NAMED = 8;

export const inClasses = (count: number) => (count ? ` in the ${count > 1 ? "classes" : "class"} ` : "");

function symptomSentence({ says, classes }: Symptom) {
  const named = classes.slice(0, CLASSES_NAMED).map((it) => `“${it.class}”`);
  const rest = classes.length - named.length;
  return `${says}${inClasses(classes.length)}${formatList(rest ? [...named, `${formatCount(rest)} more`] : named)}.`;
}

/** The whole of a problem as plain text, for an inbox. */
export function problemNotice(problem: Problem) {
  const { title, message, symptoms } = describeProblem(problem);
  const { kind, nextStep, suspended } = problem.worst;
  const sentences = [message, ...symptoms.map(symptomSentence), ...(suspended ? [SUSPENDED] : [])];
  return { kind: `alert.${kind}`, title, message: sentences.join(" "), href: nextStep.href };
}
