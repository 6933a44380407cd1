import { formatAge } from "@/lib/format";
import { taskPath, withQuery, type Query } from "@/lib/paths";
import type { CalibrationFilters } from "@/lib/queries/calibration";
import type { CalibrationReport, GraderCalibration } from "@/lib/schemas/calibration";

/** One grader as a page shows it: under which filters, and against which bars. */
export type View = {
  task: string;
  grader: GraderCalibration;
  bars: CalibrationReport["bars"];
  filters: CalibrationFilters;
};

/** The counted cases behind a number. */
export const casesHref = ({ task, grader, filters }: View, query: Query = {}) =>
  withQuery(taskPath(task, "cases"), {
    ...filters,
    evaluator: grader.key,
    property: grader.property,
    counted: true,
    ...query,
  });

export const graderHref = ({ task, grader, filters }: View, query: Query = {}) =>
  withQuery(taskPath(task, "graders", grader.key), { ...filters, ...query });

const USUAL_DRAW = 100;

/** The draw form, filled in with the sample that this grader calls for. */
export const drawHref = ({ task, grader, filters }: View) =>
  withQuery(taskPath(task, "samples"), {
    draw: 1,
    property: grader.property,
    class: filters.class,
    size: Math.min(Math.max(grader.labelsNeeded ?? 0, USUAL_DRAW), 2_000),
  });

export const formatCalibrationAge = (days: number | null) => (days !== null && days < 1 ? "today" : formatAge(days));
