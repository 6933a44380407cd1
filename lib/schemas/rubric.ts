import { z } from "zod";
import { confusionSchema } from "./calibration";
import { basedOnSchema, caseIdSchema, nameSchema, prose, rateSchema, timeSchema } from "./common";

const criterionSchema = z.strictObject({ id: nameSchema, text: prose(), required: z.boolean().default(true) });

const scaleSchema = z
  .strictObject({ min: z.int32(), max: z.int32(), passAt: z.number() })
  .refine(({ min, max, passAt }) => min < passAt && passAt <= max, {
    path: ["passAt"],
    error: "Must be above the lowest score, and at most the highest",
  });

const rubricFields = {
  ref: nameSchema.describe("The name by which an evaluator's evaluation_basis.ref points to it"),
  instructions: prose(20_000).optional(),
  criteria: z
    .array(criterionSchema)
    .min(1)
    .max(100)
    .refine((criteria) => new Set(criteria.map(({ id }) => id)).size === criteria.length, "Two criteria have one id"),
  labelCriteria: z.boolean().optional().describe("Ask reviewers for a verdict on each criterion"),
  scale: scaleSchema.optional().describe("Ask reviewers for a score; passAt and above passes"),
  examples: z
    .array(z.strictObject({ case: caseIdSchema, verdict: z.enum(["pass", "fail"]), note: prose().optional() }))
    .max(50)
    .optional()
    .describe("Cases shown with their answer, which then count toward no rate"),
};

export const newRubricSchema = z.strictObject(rubricFields);
export type NewRubric = z.infer<typeof newRubricSchema>;

/** A rubric, or a judge that has examples of its own. */
export type WithExamples = Pick<NewRubric, "examples">;

export const rubricEditSchema = newRubricSchema.extend({ basedOn: basedOnSchema });
export type RubricEdit = z.infer<typeof rubricEditSchema>;

export const rubricSchema = z.object({ ...rubricFields, version: z.int(), createdAt: timeSchema });
export type Rubric = z.infer<typeof rubricSchema>;

export const criteriaCalibrationSchema = z.object({
  graders: z.array(
    z.object({
      evaluator: z.string(),
      criteria: z.array(
        z.object({ id: z.string(), pairs: z.int(), counts: confusionSchema, tpr: rateSchema, tnr: rateSchema }),
      ),
    }),
  ),
});
export type CriteriaCalibration = z.infer<typeof criteriaCalibrationSchema>;
