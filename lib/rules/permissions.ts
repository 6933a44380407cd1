export const ROLES = ["reviewer", "owner", "governor", "auditor", "admin"] as const;
export const KEY_KINDS = ["worker", "evaluator", "pipeline", "import", "read"] as const;
export type Role = (typeof ROLES)[number];
export type KeyKind = (typeof KEY_KINDS)[number];

const LOOKERS = ["owner", "governor", "auditor", "admin", "read"] as const;

/** The one table of who may do what: each permission, with the roles and the kinds of key that hold it. */
export const PERMISSIONS = {
  /** One's own account and inbox. */
  self: ROLES,
  /** Tasks, dashboards, decisions and the ledger. */
  read: [...LOOKERS, "pipeline"],
  "cases.read": [...LOOKERS, "pipeline", "evaluator"],
  /** The gold and the labels of single cases. */
  "gold.read": LOOKERS,
  "cases.write": ["owner", "worker", "pipeline"],
  "verdicts.write": ["owner", "pipeline", "evaluator"],
  /** Each span or event then needs one of the two above. */
  "telemetry.send": ["owner", "worker", "pipeline", "evaluator"],
  "gate.ask": ["owner", "worker", "pipeline"],
  "imports.run": ["owner", "pipeline", "import"],
  "imports.read": [...LOOKERS, "pipeline", "import"],
  "imports.labels": ["owner", "import"],
  /** Declarations, policy, rubrics and suites. */
  "tasks.edit": ["owner"],
  "samples.draw": ["owner"],
  "review.label": ["reviewer"],
  /** Adjudicating and voiding. */
  "gold.manage": ["owner"],
  "alerts.manage": ["owner"],
  "evaluators.run": ["owner"],
  "motions.propose": ["owner"],
  "motions.vote": ["governor"],
  /** Demotion and fallback. */
  "power.surrender": ["owner", "governor"],
  "people.manage": ["admin"],
  "keys.manage": ["admin"],
  /** Webhooks, model endpoints, erasure and retention. */
  "settings.manage": ["admin"],
} as const satisfies Record<string, readonly (Role | KeyKind)[]>;
export type Permission = keyof typeof PERMISSIONS;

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
