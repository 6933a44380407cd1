import type { Cases } from "@/lib/rules/calibration/cases";
import type { Facts, SuiteChange } from "@/lib/schemas/motion-evidence";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";

/** What gathering evidence needs. It only reads, inside a transaction or outside one. */
export type TaskReader = { db: Tx; task: Task; now: Date };

export type Gathered = {
  facts: Facts;
  /** The gold that the facts rest on. */
  gold?: { property: string; cases: Cases }[];
  /** The ids of a window's cases. */
  cases?: string[];
  versionsTried?: number;
  suiteChanges?: SuiteChange[];
};
