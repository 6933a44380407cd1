import { z } from "zod";
import { evaluatorKeySchema, nameSchema, rangeFields } from "./common";

const sliceFields = {
  ...rangeFields,
  class: nameSchema.optional(),
  scope: nameSchema.optional(),
  worker: nameSchema.optional(),
};

/** Which of a task's cases a dashboard looks at. `to` is exclusive. */
export type Slice = { from?: Date; to?: Date; class?: string; scope?: string; worker?: string };

const sliceQuery = <Fields extends z.ZodRawShape>(fields: Fields) =>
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
      day: z.iso.date().optional().describe("With by=day. The UTC day on which the cases occurred"),
    }),
  ),
});
export type Traffic = z.infer<typeof trafficSchema>;
