import { z } from "zod";
import { keyKindSchema } from "../keys";
import { accessSchema, taskLimitSchema } from "../people";

const person = { person: z.string(), email: z.string() };
const key = { key: z.string().describe("The key's id"), name: z.string() };

export const peopleEvents = [
  z.object({ type: z.literal("person.invited"), email: z.string(), ...accessSchema.shape }),
  z.object({ type: z.literal("invitation.revoked"), email: z.string() }),
  z.object({ type: z.literal("person.joined"), ...person, ...accessSchema.shape, invitedBy: z.string().nullable() }),
  z.object({ type: z.literal("person.changed"), ...person, ...accessSchema.shape }),
  z.object({ type: z.literal("person.renamed"), ...person, name: z.string() }),
  z.object({ type: z.literal("person.removed"), ...person }),
  z.object({ type: z.literal("password.reset_issued"), ...person }),
  z.object({ type: z.literal("password.changed"), ...person, byLink: z.boolean() }),
  z.object({
    type: z.literal("key.created"),
    ...key,
    kind: keyKindSchema,
    evaluators: z.array(z.string()),
    tasks: taskLimitSchema,
  }),
  z.object({ type: z.literal("key.revoked"), ...key }),
] as const;
