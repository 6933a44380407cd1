import { z } from "zod";
import { timeSchema } from "../common";
import { retentionDaysSchema } from "../erasure";

export const erasureEvents = [
  z.object({ type: z.literal("text.erased"), cases: z.array(z.string()), reason: z.string() }),
  z.object({ type: z.literal("retention.set"), days: retentionDaysSchema, reason: z.string() }),
  z.object({ type: z.literal("text.expired"), count: z.int(), receivedUpTo: timeSchema, days: z.int() }),
] as const;
