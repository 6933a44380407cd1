import { z } from "zod";
import { storedDeclarationSchema } from "../declaration";

const reason = z.string();
const approved = { reason, motion: z.int().optional() };

export const mendingEvents = [
  z.object({
    type: z.literal("import.undone"),
    import: z.string(),
    file: z.string(),
    cases: z.int(),
    verdicts: z.int(),
    labels: z.int(),
    discardWork: z.boolean(),
    /** The keys of the evaluators whose verdicts or gold change. */
    affected: z.array(z.string()),
    /** The keys of those that go with it, and the declaration without them. */
    removed: z.array(z.string()),
    declaration: storedDeclarationSchema.optional(),
    /** True if the import made the task and nothing else is in it. */
    deletesTask: z.boolean(),
    ...approved,
  }),
  z.object({
    type: z.literal("evaluator.retired"),
    evaluator: z.string(),
    successor: z.string().nullable(),
    declaration: storedDeclarationSchema,
    ...approved,
  }),
  z.object({ type: z.literal("classes.merged"), from: z.string(), into: z.string(), cases: z.int(), ...approved }),
  z.object({ type: z.literal("draw.taken_back"), sample: z.int(), drawn: z.int(), ...approved }),
  z.object({ type: z.literal("task.archived"), reason }),
  z.object({ type: z.literal("task.restored"), reason }),
  z.object({ type: z.literal("task.deleted"), cases: z.int(), reason }),
] as const;

export type MendingEvent = z.infer<(typeof mendingEvents)[number]>;

export const MENDING_EVENTS = mendingEvents.map(({ shape }) => shape.type.value);
