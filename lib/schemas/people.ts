import { z } from "zod";
import { PERMISSIONS, ROLES, type Permission } from "@/lib/schemas/roles";
import { prose, taskNameSchema, timeSchema, wasSchema } from "./common";

export const MIN_PASSWORD_LENGTH = 8;

/** The pattern is the one that browsers use, which lets in an address such as admin@localhost. */
export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(z.regexes.html5Email, "Expected an email address, such as reviewer@example.com");

export const passwordSchema = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `A password needs at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(200, "A password may have 200 characters");

const tokenSchema = z.string().trim().min(1).max(200);
const personNameSchema = prose(100);

export const roleSchema = z.enum(ROLES);
const rolesSchema = z
  .array(roleSchema)
  .min(1, "Choose at least one role")
  .overwrite((roles) => ROLES.filter((role) => roles.includes(role)));

/** An empty list could mean all or none, so it is refused. */
export const taskLimitSchema = z
  .array(taskNameSchema)
  .min(1, "Name at least one task, or leave the limit out to allow all")
  .max(500)
  .overwrite((tasks) => [...new Set(tasks)])
  .nullable()
  .describe("The only tasks within reach. Null means all.");

export const accessSchema = z.object({ roles: rolesSchema, tasks: taskLimitSchema });
export type Access = z.infer<typeof accessSchema>;
export const accessChangeSchema = z.strictObject({ ...accessSchema.shape, was: wasSchema }).partial();

export const personSchema = accessSchema.extend({ id: z.string(), name: z.string(), email: z.string() });

export const meSchema = personSchema.extend({
  permissions: z.array(z.enum(Object.keys(PERMISSIONS) as Permission[])),
  hasPassword: z.boolean(),
});
export type Me = z.infer<typeof meSchema>;

export const memberSchema = personSchema.extend({
  simulated: z.boolean(),
  invitedBy: z.string().nullable(),
  joinedAt: timeSchema,
});
export type Member = z.infer<typeof memberSchema>;

export const newInvitationSchema = z.strictObject({
  email: emailSchema,
  roles: rolesSchema,
  tasks: taskLimitSchema.optional(),
});
export type NewInvitation = z.infer<typeof newInvitationSchema>;

export const invitationSchema = accessSchema.extend({
  id: z.string(),
  email: z.string(),
  invitedBy: z.string(),
  expiresAt: timeSchema,
});
export type Invitation = z.infer<typeof invitationSchema>;

export const linkSchema = z.object({ token: z.string(), url: z.string(), expiresAt: timeSchema });
export type OneTimeLink = z.infer<typeof linkSchema>;

export const liveLinkSchema = linkSchema.pick({ expiresAt: true });

export const tokenOnlySchema = z.object({ token: tokenSchema });
export const passwordResetSchema = tokenOnlySchema.extend({ password: passwordSchema });
export const acceptanceSchema = passwordResetSchema.extend({ name: personNameSchema });
export const setUpSchema = acceptanceSchema.extend({ email: emailSchema });
export const renameSchema = z.strictObject({ name: personNameSchema });
export const passwordChangeSchema = z.object({ current: z.string().max(200), password: passwordSchema });

export const signInOptionsSchema = z.object({
  setUp: z.boolean().describe("False until the first admin exists"),
  sso: z.string().nullable().describe("The name of the single sign-on provider, if there is one"),
});
export type SignInOptions = z.infer<typeof signInOptionsSchema>;
