import { z } from "zod";
import type { Actor } from "@/lib/rules/permissions";
import { KEY_KINDS, ROLES } from "@/lib/schemas/roles";

const identity = { id: z.string(), name: z.string(), tasks: z.array(z.string()).nullable() };

/** Whoever started an import, as its row keeps them for the job that runs it. */
export const storedActorSchema: z.ZodType<Actor> = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("person"), ...identity, email: z.string(), roles: z.array(z.enum(ROLES)) }),
  z.object({
    kind: z.literal("key"),
    ...identity,
    keyKind: z.enum(KEY_KINDS),
    evaluators: z.array(z.string()),
    createdById: z.string(),
  }),
  z.object({ kind: z.literal("system"), ...identity }),
]);
