import { PERMISSIONS, ROLES, type KeyKind, type Permission, type Role } from "@/lib/schemas/roles";

type Identity = {
  id: string;
  name: string;
  /** The tasks that the actor is limited to, or null for all. */
  tasks: string[] | null;
};
export type Person = Identity & { kind: "person"; email: string; roles: Role[] };
export type Key = Identity & { kind: "key"; keyKind: KeyKind; evaluators: string[]; createdById: string };
export type Actor = Person | Key | (Identity & { kind: "system" });

/** Touchstone itself, as in a scheduled job. No request can act as it. */
export const SYSTEM: Actor = { kind: "system", id: "system", name: "Touchstone", tasks: null };

export function can(actor: Actor, permission: Permission): boolean {
  const holders: readonly string[] = PERMISSIONS[permission];
  if (actor.kind === "system") return permission !== "review.label" && permission !== "motions.vote";
  return actor.kind === "key" ? holders.includes(actor.keyKind) : actor.roles.some((role) => holders.includes(role));
}

export const rolesWith = (permission: Permission) =>
  ROLES.filter((role) => PERMISSIONS[permission].some((holder) => holder === role));

export const reaches = (actor: Actor, task: string) => actor.tasks === null || actor.tasks.includes(task);
