import { z } from "zod";
import { prose } from "./common";

const bar = z.number().min(0.5).max(0.99);
const share = z.number().min(0).max(1);

export const policySchema = z.strictObject({
  minTpr: bar.describe("The bar for catching failures"),
  minTnr: bar.describe("The bar for passing good work"),
  minLabels: z.int().min(1).max(100_000),
  maxCalibrationAgeDays: z.number().positive().max(3_650),
  maxAbstentionRate: share.describe("The cap on abstentions plus errors"),
  maxAttempts: z.int().min(1).max(100),
  groupBy: z
    .enum(["input", "case"])
    .describe("What groups cases that name no group: the same input, or the same input and output"),
  margin: z.number().min(0).max(0.5).describe("How much worse than the incumbent a candidate may be"),
  freshGold: z.boolean().describe("A status rests only on labels that the judge cannot have been tuned to"),
  holdoutShare: z
    .number()
    .min(0)
    .max(0.8)
    .describe("The share of groups whose new labels are sealed as a test set. Lowering it unseals labels for good"),
  quorum: z.int().min(1).max(100),
  attributionDays: z.number().min(0).max(365),
  minPassRate: share,
  maxEscapeRate: share,
  holdHours: z.number().positive().max(8_760).describe("How long a hold waits for a person before it expires as block"),
  owner: prose(200).nullable().describe("Who answers for the task"),
  reviewCadenceDays: z.int().min(1).max(3_650).nullable(),
  actionCostUsd: z.number().min(0).nullable().describe("The cost of the action that the task guards"),
});
export type Policy = z.infer<typeof policySchema>;

/** The share that the console offers to keep back, and that training leaves out where there is no test set. */
export const SUGGESTED_HOLDOUT_SHARE = 0.4;

export const policyChangeSchema = policySchema.partial();
export type PolicyChange = z.infer<typeof policyChangeSchema>;

export const DEFAULT_POLICY: Policy = {
  minTpr: 0.8,
  minTnr: 0.8,
  minLabels: 30,
  maxCalibrationAgeDays: 30,
  maxAbstentionRate: 0.1,
  maxAttempts: 3,
  groupBy: "input",
  margin: 0.05,
  freshGold: true,
  holdoutShare: 0,
  quorum: 1,
  attributionDays: 7,
  minPassRate: 0.9,
  maxEscapeRate: 0.1,
  holdHours: 72,
  owner: null,
  reviewCadenceDays: null,
  actionCostUsd: null,
};
