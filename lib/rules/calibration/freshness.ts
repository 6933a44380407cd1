import type { CalibrationData, DrawnCase } from "./calibration-data";
import type { Column } from "./case-table";

/** What is known of a judge's past, which decides the labels that can vouch for it. */
export type JudgeHistory = {
  key: string;
  registeredAt: Date;
  /** The import that declared it, if one did. */
  importId: string | null;
  /** True once an owner has attested that it never saw the earlier labels, or an approved decision counted them. */
  olderLabelsFresh: boolean;
  /** When a decision last gave it blocking authority. */
  trustedAt: Date | null;
};
type Past = Omit<JudgeHistory, "trustedAt">;

/** What a version that was built in the console was built from. */
export type Sources = {
  /** The groups that gave it, or one of its stages, an example, training data or a threshold. */
  groups: ReadonlySet<string>;
  /** True if it is known to have read no label outside those groups. */
  readNothingElse: boolean;
  /** The evaluators whose verdicts or scores it uses. */
  stages: Past[];
};
type Known = Pick<CalibrationData, "sources">;

/** What a version was built from measures nothing about it, so such a group counts toward none of its figures. */
export const isBuiltFrom = ({ sources }: Known, key: string, group: string) => !!sources?.get(key)?.groups.has(group);

/** The one rule for a fresh label: the judge cannot have been tuned to it. */
export function isFresh(known: Known, judge: Past, it: DrawnCase): boolean {
  const { gold } = it;
  const [sources, registeredAt] = [known.sources?.get(judge.key), judge.registeredAt.getTime()];
  if (isBuiltFrom(known, judge.key, it.group)) return false;
  if (gold === null || judge.olderLabelsFresh || gold.sealed) return true;
  if (gold.labelledAt >= registeredAt || (gold.unsealedAt ?? -Infinity) > registeredAt) return true;
  if (judge.importId !== null && gold.importId === judge.importId) return true;
  return !!sources?.readNothingElse && sources.stages.every((stage) => isFresh(known, stage, it));
}

/** Names all that `isFresh` reads of a judge. A version's sources never change, so its key stands for them. */
function nameOf(known: Known, { key, registeredAt, importId, olderLabelsFresh }: Past): string {
  const stages = known.sources?.get(key)?.stages.map((stage) => nameOf(known, stage));
  return `${registeredAt.getTime()} ${importId} ${olderLabelsFresh}${stages ? ` ${key} (${stages.join()})` : ""}`;
}

/** 1 for a fresh label and 0 for an older one. Columns are cached by name. */
export function freshFor({ sources }: Known, judge: Past): Column {
  // A cached column outlives its calibration data, and must not keep the cases of that data alive.
  const known = { sources };
  return { name: `fresh ${nameOf(known, judge)}`, of: (it) => Number(isFresh(known, judge, it)) };
}

/** 0 for a case whose group the judge was built from, and 1 for the rest. Undefined if it was built from none. */
export function notBuiltFrom({ sources }: Known, { key }: Past): Column | undefined {
  const groups = sources?.get(key)?.groups;
  return groups?.size ? { name: `not built from ${key}`, of: (it) => Number(!groups.has(it.group)) } : undefined;
}
