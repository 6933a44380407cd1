import { z } from "zod";
import { route } from "@/lib/http/route";
import { nextCursorSchema, pageFields } from "@/lib/schemas/common";
import { issuedKeySchema, keySchema, newKeySchema } from "@/lib/schemas/keys";
import * as schemas from "@/lib/schemas/people";
import { createKey, listKeys, revokeKey } from "@/lib/server/core/keys/manage-keys";
import { acceptInvitation, readInvitation } from "@/lib/server/core/people/accept-invitation";
import { endMySessions, getMe, renameMe } from "@/lib/server/core/people/account";
import { invitePerson, listInvitations, revokeInvitation } from "@/lib/server/core/people/invitations";
import { changeAccess, listPeople, removePerson } from "@/lib/server/core/people/members";
import {
  changePassword,
  issuePasswordReset,
  readPasswordReset,
  resetPassword,
} from "@/lib/server/core/people/passwords";
import { completeSetUp, getSignInOptions, readSetUp } from "@/lib/server/core/people/set-up";

const query = z.object(pageFields);

export const peopleRoutes = [
  route("GET /sign-in-options", getSignInOptions, {
    id: "getSignInOptions",
    summary: "How one can sign in",
    response: schemas.signInOptionsSchema,
  }),
  route("POST /set-up/read", readSetUp, {
    id: "readSetUp",
    summary: "Check that a set-up link's token still works",
    body: schemas.tokenOnlySchema,
    response: schemas.liveLinkSchema,
  }),
  route("POST /set-up", completeSetUp, {
    id: "completeSetUp",
    summary: "Make the first admin, with the token printed at start",
    body: schemas.setUpSchema,
    response: schemas.personSchema,
  }),

  route("GET /me", getMe, { id: "getMe", summary: "The signed-in person", response: schemas.meSchema }),
  route("PATCH /me", renameMe, {
    id: "renameMe",
    summary: "Change one's name",
    body: schemas.renameSchema,
    response: schemas.personSchema,
  }),
  route("POST /me/password", changePassword, {
    id: "changePassword",
    summary: "Change one's password, which ends all one's sessions",
    body: schemas.passwordChangeSchema,
  }),
  route("DELETE /me/sessions", endMySessions, { id: "endMySessions", summary: "Sign out everywhere" }),

  route("GET /people", listPeople, {
    id: "listPeople",
    summary: "List the people",
    query,
    response: z.object({ people: z.array(schemas.memberSchema), nextCursor: nextCursorSchema }),
  }),
  route("PATCH /people/{id}", changeAccess, {
    id: "changeAccess",
    summary: "Change a person's roles or tasks",
    body: schemas.accessChangeSchema,
    response: schemas.personSchema,
  }),
  route("DELETE /people/{id}", removePerson, { id: "removePerson", summary: "Remove a person" }),
  route("POST /people/{id}/password-reset", issuePasswordReset, {
    id: "issuePasswordReset",
    summary: "Make a link that sets a person's password",
    response: schemas.linkSchema,
  }),
  route("POST /password-reset/read", readPasswordReset, {
    id: "readPasswordReset",
    summary: "Check that a reset link's token still works",
    body: schemas.tokenOnlySchema,
    response: schemas.liveLinkSchema,
  }),
  route("POST /password-reset", resetPassword, {
    id: "resetPassword",
    summary: "Set a password with a reset link's token",
    body: schemas.passwordResetSchema,
    response: schemas.personSchema,
  }),

  route("GET /invitations", listInvitations, {
    id: "listInvitations",
    summary: "List the invitations not yet accepted",
    query,
    response: z.object({ invitations: z.array(schemas.invitationSchema), nextCursor: nextCursorSchema }),
  }),
  route("POST /invitations", invitePerson, {
    id: "invitePerson",
    summary: "Invite a person",
    body: schemas.newInvitationSchema,
    response: schemas.linkSchema.extend({ id: z.string() }),
  }),
  route("DELETE /invitations/{id}", revokeInvitation, { id: "revokeInvitation", summary: "Revoke an invitation" }),
  route("POST /invitations/read", readInvitation, {
    id: "readInvitation",
    summary: "Read the invitation that a token stands for",
    body: schemas.tokenOnlySchema,
    response: schemas.invitationSchema,
  }),
  route("POST /invitations/accept", acceptInvitation, {
    id: "acceptInvitation",
    summary: "Accept an invitation",
    body: schemas.acceptanceSchema,
    response: schemas.personSchema,
  }),

  route("GET /keys", listKeys, {
    id: "listKeys",
    summary: "List the keys",
    query,
    response: z.object({ keys: z.array(keySchema), nextCursor: nextCursorSchema }),
  }),
  route("POST /keys", createKey, {
    id: "createKey",
    summary: "Issue a key",
    body: newKeySchema,
    response: issuedKeySchema,
  }),
  route("DELETE /keys/{id}", revokeKey, { id: "revokeKey", summary: "Revoke a key" }),
];
