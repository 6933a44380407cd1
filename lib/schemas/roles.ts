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
