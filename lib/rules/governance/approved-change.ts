import { digestOf } from "@/lib/common/digest";
import { keyOf } from "@/lib/schemas/evaluator-key";
import type { LedgerEvent, LedgerRecord } from "@/lib/schemas/ledger";
import type { Grounds } from "@/lib/schemas/motion-evidence";
import type { TaskState } from "@/lib/schemas/task-state";
import { carriedPositions, isGoverned, whyMotionIsNeeded } from "../declaration-change";
import { isBlockingJudge } from "../evaluators";
import { mendingEntry } from "../mending";
import { effectOf } from "./effect";

// How an entry is tied to the motion behind it: by facts, never by the words on a screen.

const isSame = (one: unknown, other: unknown) => digestOf(one) === digestOf(other);

/** The fields that a motion fixes in the entry that carries it out. */
function expectedEntry(grounds: Grounds, motion: number): object | null {
  const { facts } = grounds;
  if (facts.kind === "rubric") return { type: "rubric.saved", sha256: digestOf(facts.rubric) };
  if (facts.kind === "suite") {
    const { inForce, next, version } = facts;
    const { name } = inForce;
    return next
      ? { type: "suite.saved", name, version: version + 1, sha256: digestOf(next) }
      : { type: "suite.retired", name };
  }
  if (facts.kind === "void") return { type: "labels.voided", target: facts.target };
  if (facts.kind === "mend") return mendingEntry(facts.act, motion);
  return effectOf(grounds, motion);
}

export function carriesOut(event: LedgerEvent, motion: number, grounds: Grounds) {
  return isSame(event, effectOf(grounds, motion) ?? { ...event, ...expectedEntry(grounds, motion) });
}

/** What voters approve: the entry, less its time and version number, which may move while they vote. */
export const changeOf = (grounds: Grounds) =>
  expectedEntry({ ...grounds, at: "", basis: { ...grounds.basis, latestVersion: 0 } }, 0);

export const isSameChange = (one: Grounds, other: Grounds) => isSame(changeOf(one), changeOf(other));

/** True for an entry that may only follow an approved motion. */
export function needsMotion({ event, at }: LedgerRecord, state: TaskState | null) {
  switch (event.type) {
    case "task.declared":
      return (
        whyMotionIsNeeded(state, event.declaration) !== null ||
        !isSame(event.positions, carriedPositions(state, event.declaration, at))
      );
    case "policy.changed":
    case "suite.retired":
      return isGoverned(state!);
    case "rubric.saved":
      return isGoverned(state!) && state!.declaration.evaluators.some((it) => it.evaluation_basis.ref === event.ref);
    case "evaluator.retired":
      return "motion" in event || (event.successor !== null && isGoverned(state!));
    case "classes.merged":
      return "motion" in event || isGoverned(state!);
    case "import.undone":
      return (
        "motion" in event ||
        state!.declaration.evaluators.some((it) => isBlockingJudge(it) && event.affected.includes(keyOf(it)))
      );
    default:
      return "motion" in event;
  }
}
