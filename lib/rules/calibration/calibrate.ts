import { entry } from "@/lib/common/collections";
import { finish, type Steps } from "@/lib/common/steps";
import type { Policy } from "@/lib/schemas/policy";
import { largestClasses } from "../largest-classes";
import { belowBarTest } from "./below-by-class";
import { isSettled, isWorking, type CalibrationData, type GoldKind } from "./calibration-data";
import type { Column } from "./case-table";
import { Cases, NO_CASES } from "./cases";
import { designOf, hasGold, type Design, type DesignOptions } from "./design";
import { replayDrift, type Drift } from "./drift";
import { freshFor, notBuiltFrom, type JudgeHistory } from "./freshness";
import { measureJudge, type Measure } from "./measure";

type GoldChoice = Omit<DesignOptions, "class">;

/** The design overall, and that of each class that has any drawn case. */
export type Designs = { overall: Design; classes: Map<string, Design> };

export type Calibration = {
  drift: Drift;
  /** The gold behind each measure: the fresh labels or, while they are too few, all of them. */
  designs: Designs;
  /** The gold that can make it meet the bar. */
  fresh: Designs;
  /** The cases of `designs.overall` in the calibration period, whether or not this judge judged them. */
  cases: Cases;
  overall: Measure;
  /** The largest classes, and every class in which it is below its bar. */
  classes: Map<string, Measure>;
  /** Measures any class. */
  measureClass(name: string): Measure;
};

function designsOf(data: CalibrationData, choice: GoldChoice = {}): Designs {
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

const knownDesigns = new WeakMap<CalibrationData, Map<string, Designs>>();

const cached = (data: CalibrationData, name: string, make: () => Designs) =>
  entry(
    entry(knownDesigns, data, () => new Map<string, Designs>()),
    name,
    make,
  );

/** The designs of all counted gold, the sealed included. It is for decisions and for totals, overall and by class. */
export const allGold = (data: CalibrationData) => cached(data, "all", () => designsOf(data));

/** The designs of the working labels, for a draft and for any figure that is narrower than a class. */
export const workingGold = (data: CalibrationData) =>
  Cases.of(data.drawn).count(({ gold }) => !!gold?.sealed)
    ? cached(data, "working", () => designsOf(data, { accept: isWorking }))
    : allGold(data);

/** How a decision reads the gold, where that differs from the dashboards. */
export type DecisionChoice = Pick<GoldChoice, "accept"> & {
  /** Count the labels that are fresh for this other judge, to measure an incumbent on its rival's cases. */
  freshAs?: JudgeHistory;
  /** How many classes to measure for their size alone. */
  mostClasses?: number;
  /** Changes the cases that are measured. `fresh` says whether they are the fresh ones or all. */
  reshape?: (cases: Cases, fresh: boolean) => Cases;
};

/**
 * A judge over its calibration period, overall and by class. Every status comes from here. Drift is always read from
 * all the gold.
 */
export const calibrate = (...given: Parameters<typeof calibrating>) => finish(calibrating(...given));

/** The same in steps, for a caller that has requests to answer meanwhile. */
export function* calibrating(
  data: CalibrationData,
  judge: JudgeHistory,
  policy: Policy,
  now: Date,
  choice: DecisionChoice = {},
): Steps<Calibration> {
  const { key } = judge;
  const { overall } = allGold(data);
  yield;
  const drift = replayDrift({ design: overall, judge, policy, now }, data.alarms[key] ?? []);
  yield;
  const inPeriod = ({ cases }: Design) => cases.between(drift.periodAfter);
  const { all, fresh } = yield* goldFor(data, choice.freshAs ?? judge, policy, choice);
  yield;
  const isPair = (it: GoldKind) => key in it.verdicts && isSettled(it);
  const choose = (name?: string) => {
    const freshPairs = inPeriod(designOfClass(fresh, name)).forJudge(key).count(isPair);
    const isShort = policy.freshGold && freshPairs < policy.minLabels;
    return { design: designOfClass(isShort ? all : fresh, name), shortfall: isShort && { freshPairs } };
  };
  const measure = (name?: string): Measure => {
    const { design, shortfall } = choose(name);
    return { ...measureJudge(design, inPeriod(design), key, policy), ...shortfall };
  };
  // Where every label is fresh there is no choice to make, and the judges of a property share their designs.
  const names = [...(all === fresh ? all.classes.keys() : new Set([...all.classes.keys(), ...fresh.classes.keys()]))];
  const designs = all === fresh ? all : { overall: choose().design, classes: new Map<string, Design>() };
  const sizeOf = (name: string) => designOfClass(all, name).cases.length;
  const largest = new Set(largestClasses(names, { most: choice.mostClasses, sizeOf }).listed);
  const isBelow = belowBarTest(key, policy);
  const classes = new Map<string, Measure>();
  for (const name of names) {
    yield;
    if (designs !== all) designs.classes.set(name, choose(name).design);
    const design = designOfClass(designs, name);
    if (largest.has(name) || isBelow({ ...design, cases: inPeriod(design) })) classes.set(name, measure(name));
  }
  return {
    drift,
    designs,
    fresh,
    cases: inPeriod(designs.overall),
    overall: measure(),
    classes,
    measureClass: (name) => classes.get(name) ?? measure(name),
  };
}

function* goldFor(data: CalibrationData, judge: JudgeHistory, policy: Policy, { accept, reshape }: DecisionChoice) {
  const [column, unused] = [freshFor(data, judge), notBuiltFrom(data, judge)];
  const rejectsAny = accept && Cases.of(data.drawn).count((it) => hasGold(it) && !accept(it)) > 0;
  const only = (fresh?: Column) =>
    rejectsAny
      ? designsOf(data, { accept, fresh })
      : cached(data, fresh?.name ?? "all", () => designsOf(data, { fresh }));
  const all = only(unused);
  yield;
  const hasOlder = policy.freshGold && Cases.of(data.drawn).values(column).includes(0);
  const fresh = hasOlder ? only(column) : all;
  if (!reshape) return { all, fresh };
  return {
    all: yield* withCases(all, (cases) => reshape(cases, false)),
    fresh: yield* withCases(fresh, (cases) => reshape(cases, true)),
  };
}

function* withCases({ overall, classes }: Designs, change: (cases: Cases) => Cases): Steps<Designs> {
  const changed = (design: Design) => ({ ...design, cases: change(design.cases) });
  const designs: Designs = { overall: changed(overall), classes: new Map() };
  for (const [name, design] of classes) {
    yield;
    designs.classes.set(name, changed(design));
  }
  return designs;
}
