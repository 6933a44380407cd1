import { z } from "zod";
import { KEY_KINDS } from "@/lib/schemas/roles";
import { evaluatorKeySchema, prose, timeSchema } from "./common";
import { taskLimitSchema } from "./people";

export const keyKindSchema = z.enum(KEY_KINDS);

export const newKeySchema = z
  .strictObject({
    name: prose(100),
    kind: keyKindSchema,
    evaluators: z
      .array(evaluatorKeySchema.regex(/.:[a-z_]+:./s, "Expected <property>:<technique>:<version>"))
      .max(500)
      .default([]),
    tasks: taskLimitSchema.optional(),
    rateLimit: z.int().min(1).max(100_000_000).optional().describe("Requests a minute"),
  })
  .superRefine(({ kind, evaluators }, context) => {
    if ((kind === "evaluator") === evaluators.length > 0) return;
    const message =
      kind === "evaluator"
        ? "Name the evaluators whose verdicts this key may write"
        : "Only a key of kind evaluator can be limited to some evaluators";
    context.addIssue({ code: "custom", path: ["evaluators"], message });
  });
export type NewKey = z.infer<typeof newKeySchema>;

export const issuedKeySchema = z.object({ id: z.string(), key: z.string().describe("Shown this once") });
export type IssuedKey = z.infer<typeof issuedKeySchema>;

export const keySchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: keyKindSchema,
  hint: z.string().describe("The key's last characters"),
  evaluators: z.array(z.string()),
  tasks: taskLimitSchema,
  rateLimit: z.int().nullable(),
  createdBy: z.string(),
  createdAt: timeSchema,
  lastUsedAt: timeSchema.nullable(),
  revokedAt: timeSchema.nullable(),
});
export type KeySummary = z.infer<typeof keySchema>;
