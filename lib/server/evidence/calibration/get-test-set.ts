import { allGold } from "@/lib/rules/calibration/calibrate";
import { isSettled, isWorking } from "@/lib/rules/calibration/calibration-data";
import { assumedRates, testSetSize } from "@/lib/rules/calibration/test-set-size";
import { SUGGESTED_HOLDOUT_SHARE } from "@/lib/schemas/policy";
import type { TestSet, TestSetQuery } from "@/lib/schemas/test-set";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { findHumanEvaluator } from "@/lib/server/evidence/gold/write-labels";
import { loadCalibrationData } from "./load-calibration-data";

/** How many labels a property's test set holds, and how many it needs. */
export const getTestSet = taskOperation("read", async ({ db, task }, { property }: TestSetQuery): Promise<TestSet> => {
  findHumanEvaluator(task, property);
  const { policy } = task.state;
  const cases = allGold(await loadCalibrationData(db, task, property)).overall.cases.where(isSettled);
  const working = cases.where(isWorking);
  const sealed = cases.length - working.length;
  // One fail in four is assumed until there are labels to go by.
  const failShare = (working.count(({ gold }) => gold.state === "fail") + 1) / (working.length + 4);
  const needed = testSetSize(policy, failShare);
  const newLabels = Math.max(0, needed - sealed) / (policy.holdoutShare || SUGGESTED_HOLDOUT_SHARE);
  return {
    share: policy.holdoutShare,
    sealed,
    working: working.length,
    needed,
    assumed: assumedRates(policy),
    newLabels: Number(Math.ceil(newLabels).toPrecision(2)),
  };
});
