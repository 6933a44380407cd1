import { z } from "zod";
import { fromStoredText } from "@/lib/common/json";
import { inlineVerdictSchema, verdictValueSchema } from "./ingest";

// Shapes that are stored as JSON and that no route sends as they are.

/** Reads text that `toStoredText` wrote. Null if there is none, as after erasure. */
export const parseStoredText = <Schema extends z.ZodType>(schema: Schema, stored: string | null | undefined) =>
  stored == null ? null : schema.parse(fromStoredText(stored));

const textSchema = z.string();
export const storedString = (stored: string | null | undefined) => parseStoredText(textSchema, stored);

/** What an evaluator that the console runs made of one case. */
export const judgementSchema = inlineVerdictSchema.pick({
  verdict: true,
  reason: true,
  score: true,
  costUsd: true,
  latencyMs: true,
  criteria: true,
});

/** A verdict's derived result on each criterion. It is read as a map, since an id may be any name, even `__proto__`. */
export const criterionResultsSchema = z.preprocess(
  (results) => results && new Map(Object.entries(results)),
  z.map(z.string(), verdictValueSchema).nullable(),
);

/** One stratum of a sample. `verdicts` holds what the judges that define it said of all its cases, by evaluator key. */
export const stratumSchema = z.object({
  size: z.int(),
  verdicts: z.record(z.string(), z.enum(["pass", "fail", "none"])),
});

/** Who made a scenario of a suite a regression, and when. */
export const openedRegressionSchema = z.object({ id: z.string(), by: z.string(), since: z.string() });
