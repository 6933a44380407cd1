import { z } from "zod";
import { declarationFaults } from "@/lib/schemas/declaration-faults";
import { nameSchema, prose, taskNameSchema } from "./common";

/** A task declaration of the Progressive Autonomy Architecture (PAA). Positions are listed from least autonomy to most. */
export const positionSchema = z.enum(["manual", "hitl", "hotl", "autonomous"]);
export const placementSchema = z.enum(["blocking", "async", "offline"]);
export const techniqueSchema = z.enum(["deterministic", "classifier", "llm_judge", "human"]);

export const evaluatorSchema = z.strictObject({
  property: nameSchema,
  target: z.enum(["input", "process", "output", "outcome"]),
  technique: techniqueSchema,
  evaluation_basis: z.strictObject({
    kind: z.enum(["invariant", "reference_label", "rubric", "human_gold", "downstream_result"]),
    ref: nameSchema,
  }),
  epistemic_status: z.enum(["proxy", "ground_truth"]),
  version: z.string({ error: 'Expected text. In YAML, put a number in quotes: version: "1"' }).pipe(nameSchema),
  authority: z.enum(["advisory", "blocking"]),
});

const overrideSchema = z.strictObject({
  selector: z.strictObject({ property: nameSchema, technique: techniqueSchema, version: nameSchema.optional() }),
  placement: placementSchema,
});

const placementsSchema = z
  .union(
    [placementSchema, z.strictObject({ default: placementSchema, overrides: z.array(overrideSchema).min(1).max(500) })],
    {
      error: "Expected blocking, async, offline, or a default with overrides",
    },
  )
  .optional();

const windowSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("cases"), size: z.int32().min(1) }),
  z.strictObject({ kind: z.literal("duration"), size: z.iso.duration("Expected an ISO 8601 duration, such as P14D") }),
]);

const edge = { from: positionSchema, to: positionSchema, window: windowSchema };

const structureSchema = z.strictObject({
  task: taskNameSchema,
  version: z.int().min(1).max(1_000_000_000),
  description: prose(),
  boundary: z.strictObject({ input: prose(), output: prose() }),
  initial_position: positionSchema,
  deployment: z.enum(["active", "shadow", "disabled"]),
  scopes: z.array(nameSchema).min(1).max(500).optional(),
  evaluators: z.array(evaluatorSchema).min(1).max(500),
  position_policy: z
    .strictObject({
      manual: placementsSchema,
      hitl: placementsSchema,
      hotl: placementsSchema,
      autonomous: placementsSchema,
    })
    .refine((policy) => Object.keys(policy).length > 0, "Name at least one position"),
  promotion: z.strictObject({ ...edge, report: nameSchema, execution: z.enum(["operator_approval", "automatic"]) }),
  demotion: z.strictObject({ ...edge, trigger: nameSchema }),
});

/**
 * A stored declaration is read for its shape alone, so that a rule added later cannot make it unreadable. A handoff
 * writes the next version, which may be past the highest that can be sent.
 */
export const storedDeclarationSchema = structureSchema.extend({ version: z.int().min(1) });

export const declarationSchema = structureSchema.superRefine((declaration, context) => {
  for (const { code, path, message } of declarationFaults(declaration)) {
    context.addIssue({ code: "custom", path, message, params: { code } });
  }
});

export type Declaration = z.infer<typeof structureSchema>;
export type Evaluator = z.infer<typeof evaluatorSchema>;
export type Position = z.infer<typeof positionSchema>;
export type Placement = z.infer<typeof placementSchema>;
export type Selector = z.infer<typeof overrideSchema>["selector"];
