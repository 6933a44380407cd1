import { z } from "zod";
import { LIMITS } from "@/lib/common/limits";
import { addDays } from "@/lib/common/time";

const storable = (max: number) =>
  z
    .string()
    .min(1)
    .max(max)
    .refine((text) => !text.includes("\0") && text.isWellFormed(), "Must not hold a NUL or half a surrogate pair");

/** A short name that is stored and matched exactly as given: a class, a worker, a property. */
export const nameSchema = storable(LIMITS.nameLength);
export const evaluatorKeySchema = storable(2 * LIMITS.nameLength + 20).describe("<property>:<technique>:<version>");

/** A case's id. A JSON number is taken as its digits. */
export const caseIdSchema = z.preprocess(
  (id) => (typeof id === "number" || typeof id === "bigint" ? String(id) : id),
  storable(LIMITS.idLength),
);

/** Prose kept outside the text tables, such as the reason for a governed act. What cannot be stored becomes U+FFFD. */
export const prose = (max = 4_000) =>
  z
    .string()
    .trim()
    .min(1)
    .max(max)
    .overwrite((text) => text.replaceAll("\0", "\uFFFD").toWellFormed());

export const taskNameSchema = z
  .string()
  .max(100)
  .regex(/^[a-z][a-z0-9_]*$/, "Use lower-case letters, digits and underscores, starting with a letter");

/** A row's number, in a path or a body. */
export const rowIdSchema = z.coerce
  .number<number | string>()
  .int()
  .min(1)
  .max(2 ** 31 - 1);

export const basedOnSchema = z
  .int32()
  .min(0)
  .optional()
  .describe(
    "The version that this edit began from, or 0 for something new. If it is not the latest, the answer is 409",
  );

export const wasSchema = z
  .record(z.string(), z.unknown())
  .optional()
  .describe("Fields as they were when this edit began. If one has changed since, the answer is 409");
export type Was = { was?: z.infer<typeof wasSchema> };

/** A time in an answer. */
export const timeSchema = z.iso.datetime();

const isoTime = z.union([z.iso.datetime({ offset: true, local: true }), z.iso.date()], {
  error: "Expected an ISO 8601 time, such as 2026-01-31T09:30:00Z",
});
const isDay = (text: string) => !text.includes("T");
const asUtc = (text: string) => new Date(isDay(text) || /(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`);
const inRange = (time: Date) => time.getUTCFullYear() >= 1000 && time.getUTCFullYear() < 9999;

/** A time in a request. One with no zone is UTC. */
export const instantSchema = isoTime.transform(asUtc).refine(inRange, "The year must be from 1000 to 9998");

/** The filter by a case's `occurredAt`. `to` comes out exclusive, so that a bare day includes all of that day. */
export const rangeFields = {
  from: instantSchema.optional(),
  to: isoTime
    .transform((text) => (isDay(text) ? addDays(asUtc(text), 1) : new Date(asUtc(text).getTime() + 1)))
    .refine(inRange, "The year must be from 1000 to 9998")
    .optional(),
};

export const pageFields = {
  cursor: storable(1_000).optional(),
  limit: z.coerce.number<number | string>().int().min(1).max(500).default(50),
};
export const nextCursorSchema = z.string().nullable();

export const rateSchema = z
  .object({ estimate: z.number().nullable(), lower: z.number(), upper: z.number() })
  .describe("A fraction with its 95% interval. The estimate is null when there is no data.");
export type Rate = z.infer<typeof rateSchema>;

export const writtenSchema = z.object({ created: z.int(), unchanged: z.int() });
export type Written = z.infer<typeof writtenSchema>;

export const errorSchema = z.object({
  error: z.object({ code: z.string(), message: z.string(), details: z.unknown().optional() }),
});
