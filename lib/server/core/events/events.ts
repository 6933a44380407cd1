import type { Actor } from "@/lib/rules/permissions";
import type { StoredStanding } from "@/lib/schemas/standing";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";

/** What a lower layer can tell the layers above it. `main/listeners.ts` says what follows each. */
export type Events = {
  "cases.stored": { task: Task; texts: { input: string; output: string; reference?: string | null }[] };
  /** Verdicts came for cases that were already stored. */
  "verdicts.added": { task: Task; caseIds: number[]; now: Date };
  /** The labels that count on these cases have changed. */
  "gold.changed": { task: Task; property: string; caseIds: number[] };
  /** The policy keeps back a smaller share of labels than it did. The writer holds the task's gold lock. */
  "holdout.lowered": { task: Pick<Task, "id" | "name">; share: number; actor: Actor; now: Date };
  /** `advisory` has the keys of the evaluators that are now declared with no authority. The writer holds the ledger. */
  "declaration.changed": { taskId: number; advisory: string[] };
  "sample.drawn": { task: Task };
  /** A blocking judge's stored status may be out of date. It need not be computed before `notBefore`. */
  "standings.outdated": { task: string; notBefore?: Date };
  "standings.stored": { task: string; standings: StoredStanding[]; now: Date };
};

export type Listener<Name extends keyof Events> = (tx: Tx, event: Events[Name]) => Promise<unknown>;
export type Listeners = { [Name in keyof Events]: Listener<Name>[] };

let listeners: Listeners | undefined;

/** Every process that writes evidence calls this once, as it starts. */
export function listenTo(all: Listeners) {
  listeners = all;
}

/** Runs the event's listeners in order, in the transaction of the change. If one throws, the change is rolled back. */
export async function emit<Name extends keyof Events>(tx: Tx, name: Name, event: Events[Name]) {
  if (!listeners) throw new Error(`${name} was emitted in a process that has not called listenTo.`);
  for (const listener of listeners[name]) await listener(tx, event);
}
