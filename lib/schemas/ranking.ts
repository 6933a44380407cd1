import { z } from "zod";
import { nameSchema } from "./common";

export const rankingQuerySchema = z.object({ class: nameSchema.optional() });
export type RankingQuery = z.infer<typeof rankingQuerySchema>;

const rateNamesSchema = z.array(z.enum(["tpr", "tnr"]));

const leadSchema = z.object({
  result: z
    .enum(["real", "not-shown", "trade-off", "reversed", "untested"])
    .describe(
      "`real`: the leader is shown better on a rate, and worse on none. `reversed` is the opposite. " +
        "`untested`: they share fewer than `minLabels` labels that are fresh for both",
    ),
  cases: z.int().describe("The labelled cases that both judged, fresh for both and in both calibration periods"),
  leaderBetterAt: rateNamesSchema,
  leaderWorseAt: rateNamesSchema,
  labelsNeeded: z
    .int()
    .nullable()
    .describe("With `not-shown`: about how many more labels like these would show a lead"),
});
export type Lead = z.infer<typeof leadSchema>;

const rankedJudgeSchema = z.object({
  key: z.string(),
  costPerVerdictUsd: z.number().nullable(),
  lead: leadSchema.nullable().describe("The leader's lead over it. Null for the leader"),
});
export type RankedJudge = z.infer<typeof rankedJudgeSchema>;

export const rankingSchema = z.object({
  properties: z.array(
    z.object({
      property: z.string(),
      judges: z.array(rankedJudgeSchema).describe("Best first: by status, then by the weaker rate against its bar"),
    }),
  ),
});
export type Ranking = z.infer<typeof rankingSchema>;

export const handPickedSchema = z.object({
  properties: z
    .array(z.object({ property: z.string(), cases: z.int(), fails: z.int() }))
    .describe("Working gold of pass or fail on cases that no sample has drawn"),
});
export type HandPicked = z.infer<typeof handPickedSchema>;
