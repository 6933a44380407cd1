import { entry } from "@/lib/common/collections";
import type { Policy } from "@/lib/schemas/policy";
import type { CalibrationData } from "./calibration-data";
import { NO_CASES, type Cases } from "./cases";
import { designOf, type Design, type DesignOptions } from "./design";
import { replayDrift, type Drift } from "./drift";
import { measureJudge, type Measure } from "./measure";

/** Which gold counts. Dashboards take all of it; a decision takes ground truth, and may take only what is fresh. */
export type GoldChoice = Omit<DesignOptions, "class">;

/** The design overall, and that of each class that has any drawn case. */
export type Designs = { overall: Design; classes: Map<string, Design> };

export type Calibration = {
  drift: Drift;
  /** The counted cases of the calibration period, whether or not this judge judged them. */
  cases: Cases;
  overall: Measure;
  classes: Map<string, Measure>;
};

export function designsOf(data: CalibrationData, choice: GoldChoice = {}): Designs {
  const overall = designOf(data, choice);
  const casesOf = overall.cases.groupByKind((it) => it.class);
  const sampled = new Set(data.samples.map((sample) => sample.class));
  const names = [...new Set([...casesOf.keys(), ...sampled])].filter((name) => name !== null).sort();
  const designFor = (name: string) =>
    sampled.has(name) ? designOf(data, { ...choice, class: name }) : { ...overall, cases: casesOf.get(name)! };
  return { overall, classes: new Map(names.map((name) => [name, designFor(name)])) };
}

/** The design of one class or, with none named, the overall one. A class with no drawn case has no cases. */
export const designOfClass = ({ overall, classes }: Designs, name?: string): Design =>
  name === undefined ? overall : (classes.get(name) ?? { ...overall, cases: NO_CASES });

const dashboardDesigns = new WeakMap<CalibrationData, Designs>();

/** The designs of all counted gold, cached for each revision of the calibration data. */
export const allGold = (data: CalibrationData) => entry(dashboardDesigns, data, () => designsOf(data));

/** A judge over its calibration period, overall and by class. Drift is always read from all the gold. */
export function calibrate(data: CalibrationData, judge: string, policy: Policy, designs = allGold(data)): Calibration {
  const drift = replayDrift(allGold(data).overall, judge, policy, data.alarms[judge] ?? []);
  const inPeriod = ({ cases }: Design) => cases.between(drift.periodAfter);
  const measure = (design: Design) => measureJudge(design, inPeriod(design), judge, policy);
  return {
    drift,
    cases: inPeriod(designs.overall),
    overall: measure(designs.overall),
    classes: new Map([...designs.classes].map(([name, design]) => [name, measure(design)])),
  };
}
