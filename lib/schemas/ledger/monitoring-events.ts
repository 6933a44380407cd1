import { z } from "zod";

export const monitoringEvents = [
  z.object({ type: z.literal("task.reviewed"), note: z.string() }),
  z.object({ type: z.literal("webhook.added"), name: z.string(), origin: z.string() }),
  z.object({ type: z.literal("webhook.removed"), name: z.string(), origin: z.string() }),
  z.object({ type: z.literal("webhook.disabled"), name: z.string(), origin: z.string() }),
  z.object({ type: z.literal("webhook.enabled"), name: z.string(), origin: z.string() }),
] as const;
