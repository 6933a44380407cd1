import { z } from "zod";
import { timeSchema } from "./common";

/** Background jobs run in lanes. Each has room of its own, so that a slow job holds up no other kind. */
export const laneSchema = z.enum(["statuses", "checks", "imports", "training", "judges", "webhooks", "upkeep"]);
export type Lane = z.infer<typeof laneSchema>;

export const laneBacklogSchema = z.object({
  lane: laneSchema,
  due: z.int().describe("Jobs whose time has come, and that have not started"),
  running: z.int(),
  later: z.int().describe("Jobs that are set for a later time, such as retries"),
  failed: z.int().describe("Jobs that failed for good in the last hour"),
  oldest: z
    .object({ job: z.string(), dueAt: timeSchema, waitedSeconds: z.number() })
    .nullable()
    .describe("The job that has been due for longest"),
});
export type LaneBacklog = z.infer<typeof laneBacklogSchema>;
