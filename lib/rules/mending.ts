import { evaluatorName } from "@/lib/common/evaluator-name";
import { canonicalJson } from "@/lib/common/json";
import { formatList, plural } from "@/lib/common/format";
import type { Declaration } from "@/lib/schemas/declaration";
import { keyOf, selects } from "@/lib/schemas/evaluator-key";
import type { LedgerEvent } from "@/lib/schemas/ledger";
import type { MendingEvent } from "@/lib/schemas/ledger/mending-events";
import type { GovernedAct } from "@/lib/schemas/mending";
import type { TaskState } from "@/lib/schemas/task-state";

/** True for the last entry of a task. The next entry under its name starts another. */
export const endsTask = (event: LedgerEvent) =>
  event.type === "task.deleted" || (event.type === "import.undone" && event.deletesTask);

/** The class under which a case that names this one is shown. */
export const shownClass = ({ mergedClasses }: Pick<TaskState, "mergedClasses">, name: string | null) =>
  mergedClasses.find(({ from }) => from === name)?.into ?? name;

/** The next declaration, without these evaluators. A successor takes the authority and the placement of the one. */
export function withoutEvaluators(state: TaskState, keys: string[], successor: string | null = null): Declaration {
  const next = structuredClone(state.declaration);
  const heir = next.evaluators.find((it) => keyOf(it) === successor);
  const selected = (selector: Parameters<typeof selects>[0]) =>
    keyOf(state.declaration.evaluators.find((it) => selects(selector, it))!);
  for (const [position, placements] of Object.entries(next.position_policy)) {
    if (typeof placements !== "object") continue;
    const overrides = placements.overrides.flatMap((override) => {
      const key = selected(override.selector);
      if (!keys.includes(key)) return key === successor ? [] : override;
      return heir ? { ...override, selector: { ...override.selector, version: heir.version } } : [];
    });
    const left = overrides.length ? { ...placements, overrides } : placements.default;
    Object.assign(next.position_policy, { [position]: left });
  }
  if (heir) heir.authority = "blocking";
  const evaluators = next.evaluators.filter((it) => !keys.includes(keyOf(it)));
  return { ...next, version: state.latestVersion + 1, evaluators };
}

/** Why an evaluator cannot be retired, or replaced by this successor. Null if it can. */
export function whyNotRetired({ status, declaration }: TaskState, key: string, successor: string | null) {
  const [own, heir] = [key, successor].map((wanted) => declaration.evaluators.find((it) => keyOf(it) === wanted));
  if (status !== "active") return "The task's first declaration waits for a motion. Send a new version in its place.";
  if (!own) return `${evaluatorName(key)} is not declared.`;
  if (declaration.evaluators.length === 1) return "A task needs at least one evaluator.";
  if (own.authority === "advisory")
    return successor === null ? null : `${evaluatorName(key)} stops no case, so it has no authority to hand on.`;
  if (own.technique === "human")
    return `${evaluatorName(key)} stands for the people who decide. Change the declaration instead.`;
  if (own.technique !== "deterministic")
    return `${evaluatorName(key)} can stop cases. Hand that authority off, or fall back, first.`;
  if (heir && heir !== own && heir.technique === own.technique && heir.property === own.property) return null;
  return `${evaluatorName(key)} can stop cases, so another declared version of that exact check must take its place.`;
}

/** A task's state after a mending. Throws if the entry changes more of the declaration than such a mending may. */
export function applyMending(state: TaskState, event: LedgerEvent): TaskState {
  switch (event.type) {
    case "task.archived":
    case "task.restored":
      return { ...state, archived: event.type === "task.archived" };
    case "classes.merged": {
      const { from, into } = event;
      const earlier = state.mergedClasses.map((it) => (it.into === from ? { ...it, into } : it));
      return { ...state, mergedClasses: [...earlier, { from, into }] };
    }
    case "evaluator.retired":
      return retired(state, event.declaration, [event.evaluator], event.successor);
    case "import.undone":
      return event.declaration ? retired(state, event.declaration, event.removed, null) : state;
    default:
      return state;
  }
}

function retired(state: TaskState, declaration: Declaration, keys: string[], successor: string | null): TaskState {
  const isAllowed = keys.every((key) => whyNotRetired(state, key, successor) === null);
  if (!isAllowed || canonicalJson(declaration) !== canonicalJson(withoutEvaluators(state, keys, successor)))
    throw new Error("A mending changes more of the declaration than it may.");
  return {
    ...state,
    declaration,
    latestVersion: declaration.version,
    predecessors: state.predecessors.filter((it) => !keys.includes(it.predecessor) && !keys.includes(it.evaluator)),
    withPeople: state.withPeople.filter((it) => declaration.evaluators.some(({ property }) => property === it)),
  };
}

/** The fields that a motion to mend fixes in the entry that carries it out. */
export function mendingEntry(act: GovernedAct, motion: number) {
  switch (act.kind) {
    case "undo":
      return { type: "import.undone", motion, import: act.import, discardWork: !!act.discardWork, deletesTask: false };
    case "retire":
      return { type: "evaluator.retired", motion, evaluator: act.evaluator, successor: act.successor ?? null };
    case "merge":
      return { type: "classes.merged", motion, from: act.from, into: act.into };
    case "take-back":
      return { type: "draw.taken_back", motion, sample: act.sample };
  }
}

type Sentences = { [Type in MendingEvent["type"]]: (event: Extract<MendingEvent, { type: Type }>) => string };

export const MENDING_SENTENCES: Sentences = {
  "import.undone": ({ file, cases, verdicts, labels, deletesTask }) => {
    const counts = [plural(cases, "case"), plural(verdicts, "verdict"), plural(labels, "label")];
    return `Undid the import of ${file}, removing ${formatList(deletesTask ? [...counts, "the task"] : counts)}`;
  },
  "evaluator.retired": ({ evaluator, successor }) =>
    successor
      ? `Replaced ${evaluatorName(evaluator)} by ${evaluatorName(successor)}`
      : `Retired ${evaluatorName(evaluator)}`,
  "classes.merged": ({ from, into }) => `Merged the class ${from} into ${into}`,
  "draw.taken_back": ({ sample, drawn }) => `Took back a draw of ${plural(drawn, "case")} from sample ${sample}`,
  "task.archived": () => "Archived the task",
  "task.restored": () => "Brought the task back from the archive",
  "task.deleted": ({ cases }) => `Deleted the task, with its ${plural(cases, "case")}`,
};
