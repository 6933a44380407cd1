import { z } from "zod";

export const calibrationEvents = [
  z.object({
    type: z.literal("sample.drawn"),
    sample: z.int(),
    property: z.string(),
    class: z.string().nullable(),
    extended: z.boolean(),
    by: z.array(z.string()),
    drawn: z.int(),
    overlap: z.int(),
  }),
  z.object({ type: z.literal("budget.set"), budget: z.int(), properties: z.array(z.string()), size: z.int() }),
  z.object({ type: z.literal("budget.stopped"), budget: z.int() }),
  /** An owner's word that the judge never saw the task's earlier labels. */
  z.object({ type: z.literal("judge.attested"), evaluator: z.string(), reason: z.string() }),
  z.object({
    type: z.literal("drift.alarmed"),
    evaluator: z.string(),
    rate: z.enum(["tpr", "tnr"]),
    /** The day of the case whose pair raised the alarm. */
    day: z.iso.date(),
  }),
] as const;
