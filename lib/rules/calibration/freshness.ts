import type { DrawnCase } from "./calibration-data";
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

/** The one rule for a fresh label: the judge cannot have been tuned to it. */
export function isFresh({ registeredAt, importId, olderLabelsFresh }: JudgeHistory, { gold }: DrawnCase): boolean {
  if (gold === null || olderLabelsFresh) return true;
  return gold.labelledAt >= registeredAt.getTime() || (importId !== null && gold.importId === importId);
}

/** 1 for a fresh label and 0 for an older one. Columns are cached by name, so it names all that `isFresh` reads. */
export const freshFor = (judge: JudgeHistory): Column => ({
  name: `fresh ${judge.registeredAt.getTime()} ${judge.importId} ${judge.olderLabelsFresh}`,
  of: (it) => Number(isFresh(judge, it)),
});
