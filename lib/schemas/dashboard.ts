import { z } from "zod";
import { confusionSchema } from "./calibration";
import { evaluatorKeySchema, nameSchema, rangeFields, rateSchema, timeSchema } from "./common";
import { evaluatorSchema } from "./declaration";
import { homeTaskSchema, progressSchema } from "./home";
import { smallTrendSchema } from "./judge-summary";

const sliceFields = {
  ...rangeFields,
  class: nameSchema.optional(),
  scope: nameSchema.optional(),
  worker: nameSchema.optional(),
};

/** Which of a task's cases a dashboard looks at. `to` is exclusive. */
export type Slice = { from?: Date; to?: Date; class?: string; scope?: string; worker?: string };

export const sliceQuery = <Fields extends z.ZodRawShape>(fields: Fields) =>
  z.object({ ...sliceFields, ...fields }).refine(
    (query) => {
      const { from, to } = query as Slice;
      return !from || !to || from < to;
    },
    { path: ["to"], error: "The range ends before it starts" },
  );

export const verdictCountsSchema = z.object({ pass: z.int(), fail: z.int(), abstained: z.int(), error: z.int() });
export type VerdictCounts = z.infer<typeof verdictCountsSchema>;

export const trafficQuerySchema = sliceQuery({
  by: z.enum(["class", "day"]),
  evaluator: evaluatorKeySchema.optional(),
});
export type TrafficQuery = z.infer<typeof trafficQuerySchema>;

export const trafficSchema = z.object({
  rows: z.array(
    verdictCountsSchema.extend({
      evaluator: z.string(),
      class: z.string().nullable().optional().describe("With by=class. Null for the cases that have none"),
      otherClasses: z
        .int()
        .optional()
        .describe("In place of `class`, on the row that sums the classes past the 50 largest: how many they are"),
      day: z.iso.date().optional().describe("With by=day. The UTC day on which the cases occurred"),
    }),
  ),
});
export type Traffic = z.infer<typeof trafficSchema>;

export const evaluatorQuerySchema = sliceQuery({ evaluator: evaluatorKeySchema });
export type EvaluatorQuery = z.infer<typeof evaluatorQuerySchema>;

export const passRateSchema = z.object({
  raw: z.number().nullable().describe("The share of the cases that it decided which it passed"),
  corrected: rateSchema.nullable(),
  method: z.enum(["stratified", "rogan-gladen"]).nullable(),
  explanation: z.string().describe("What the corrected rate rests on, or why there is none"),
  decided: z.int(),
  through: z.iso.date().nullable().describe("With `stratified`: the day of the last labelled case"),
  labels: z
    .object({ property: z.string(), cases: z.int() })
    .optional()
    .describe("The labelled cases behind a rate from labels"),
  uncovered: z
    .int()
    .describe("With `stratified`: the cases that no labelled sample covers, which `corrected` leaves out"),
  sealed: z.int().describe("With `stratified`: the labels behind it that are in the test set"),
  projection: z
    .object({ cases: z.int(), rate: rateSchema.nullable(), explanation: z.string() })
    .nullable()
    .describe(
      "For the days after `through`, while some cases are uncovered. It assumes that the judge has not changed",
    ),
  driftedOn: z.iso.date().nullable().describe("The day of a drift alarm that keeps this range from being corrected"),
});
export type PassRate = z.infer<typeof passRateSchema>;

const listed = z.object({ key: z.string(), authority: evaluatorSchema.shape.authority });

export const taskHealthSchema = z.object({
  task: z.string(),
  simulated: z.boolean(),
  owner: z.string().nullable(),
  reviewedAt: timeSchema.nullable(),
  reviewDueAt: timeSchema.nullable(),
  reviewOverdue: z.boolean(),
  checkedAt: timeSchema.nullable().describe("When its monitors last ran"),
  alerts: z.object({ critical: z.int(), warning: z.int() }),
  bars: homeTaskSchema.shape.bars,
  graders: z.array(
    homeTaskSchema.shape.graders.element.extend({
      alarmStands: z.boolean(),
      muted: z.boolean().describe("An owner has muted its alerts"),
      trend: smallTrendSchema,
      counts: confusionSchema.describe("The cases behind the two rates"),
      recent: verdictCountsSchema.describe("Its verdicts of the last 30 days"),
      undecidedRate: rateSchema.describe("Abstentions plus errors, among all verdicts of the last 30 days"),
    }),
  ),
  checks: z.array(listed.extend({ counts: verdictCountsSchema })).describe("Exact checks, over the last 7 days"),
});
export type TaskHealth = z.infer<typeof taskHealthSchema>;

/** What tells whether a task needs attention, and why. */
const taskTriageSchema = taskHealthSchema
  .pick({ task: true, simulated: true, reviewOverdue: true, alerts: true, checks: true })
  .extend({
    graders: z.array(
      taskHealthSchema.shape.graders.element.pick({
        key: true,
        property: true,
        authority: true,
        status: true,
        suspended: true,
        muted: true,
        alarmStands: true,
        classesBelow: true,
      }),
    ),
  });
export type TaskTriage = z.infer<typeof taskTriageSchema>;

export const overviewQuerySchema = z.object({
  q: z.string().optional().describe("Words of the name of a task, its owner or a judge"),
  show: z.enum(["attention"]).optional().describe("Only the tasks and judges that need attention"),
  sort: z.enum(["name", "status", "tpr", "tnr", "age", "abstained"]).optional().describe("Worst first if absent"),
  order: z.enum(["asc", "desc"]).optional(),
  rows: z.coerce
    .number<number | string>()
    .int()
    .min(1)
    .optional()
    .describe("Only the tasks in the first so many rows of Home's table, which has one for each task and judge"),
});
export type OverviewQuery = z.infer<typeof overviewQuerySchema>;

export const overviewSchema = z.object({
  tasks: z
    .array(homeTaskSchema.extend({ ...taskHealthSchema.shape, progress: progressSchema }))
    .describe("Worst first, whichever order chose them"),
  attention: z.array(taskTriageSchema).describe("Every task that needs attention, in brief, whatever the query"),
  totals: z.object({
    tasks: z.int(),
    simulated: z.int(),
    rows: z.int().describe("The rows of Home's table that the filters leave"),
  }),
});
export type Overview = z.infer<typeof overviewSchema>;
