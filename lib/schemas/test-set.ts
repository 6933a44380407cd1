import { z } from "zod";
import { nameSchema } from "./common";

export const testSetQuerySchema = z.object({ property: nameSchema });
export type TestSetQuery = z.infer<typeof testSetQuerySchema>;

export const testSetSchema = z.object({
  share: z.number().describe("The policy's `holdoutShare`"),
  sealed: z.int().describe("Counted cases with gold of pass or fail that are kept for the test set"),
  working: z.int().describe("Those that are not"),
  needed: z.int().describe("About how many sealed labels a judge with the `assumed` rates needs to meet the bar"),
  assumed: z.object({ tpr: z.number(), tnr: z.number() }),
  newLabels: z
    .int()
    .describe("About how many more labels would fill the test set, at `share` or, while that is 0, at 0.4"),
});
export type TestSet = z.infer<typeof testSetSchema>;
