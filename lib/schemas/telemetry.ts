import { z } from "zod";
import { timeSchema } from "./common";

export const telemetryReportSchema = z.object({
  days: z.int().describe("The counts cover this many days, today included"),
  lastAt: timeSchema.nullable().describe("When the last request came. Null if none did in those days."),
  arrived: z.object({ spans: z.int(), logRecords: z.int() }).describe("GenAI or not, an exporter's retries included"),
  cases: z.int().describe("New cases"),
  evaluations: z.int().describe("Evaluations that were accepted, whether they have found their case or wait for it"),
  refused: z.object({ items: z.int().describe("Spans and log records"), requests: z.int().describe("Whole requests") }),
  causes: z
    .array(z.object({ kind: z.enum(["refusal", "warning"]), message: z.string(), count: z.int(), lastAt: timeSchema }))
    .describe("The latest reasons for refusals and warnings, newest first"),
  waiting: z.object({
    evaluations: z.int().describe("For their case"),
    messages: z.int().describe("Calls whose messages came as log records, and whose span has not come"),
    spans: z.int().describe("Calls whose span has come, and whose messages have not"),
  }),
});
export type TelemetryReport = z.infer<typeof telemetryReportSchema>;
