import { formatAge } from "@/lib/common/format";
import { taskPath, withQuery, type Query } from "@/lib/common/paths";
import type { CalibrationFilters } from "@/lib/queries/calibration";
import { casesLink, pairsFigure, type PairsFilter } from "@/lib/queries/case-links";
import type { CalibrationReport, JudgeCalibration } from "@/lib/schemas/calibration";

/** One judge as a page shows it: under which filters, and against which bars. */
export type View = {
  task: string;
  judge: JudgeCalibration;
  bars: CalibrationReport["bars"];
  filters: CalibrationFilters;
};

const sliceOf = ({ judge, filters }: View) => ({ ...filters, evaluator: judge.key, property: judge.property });

/** Some of the judge's pairs with counted gold, or all of them. */
export const pairsOf = (view: View, filter: PairsFilter = {}, counts = view.judge.counts) =>
  pairsFigure(view.task, counts, { ...sliceOf(view), ...filter });

/** Drawn cases whose gold is in no rate. */
export const setAsideHref = (view: View, gold: string, count: number) =>
  casesLink(view.task, { ...sliceOf(view), gold, counted: true }, count);

export const judgeHref = ({ task, judge, filters }: View, query: Query = {}) =>
  withQuery(taskPath(task, "judges", judge.key), { ...filters, ...query });

const USUAL_DRAW = 100;

/** The draw form, filled in with the sample that this judge calls for. */
export const drawHref = ({ task, judge, filters }: View) =>
  withQuery(taskPath(task, "samples"), {
    draw: 1,
    property: judge.property,
    class: filters.class,
    size: Math.min(Math.max(judge.labelsNeeded ?? 0, USUAL_DRAW), 2_000),
  });

export const formatCalibrationAge = (days: number | null) => (days !== null && days < 1 ? "today" : formatAge(days));
