import { z } from "zod";
import { ledgerRecordSchema, type LedgerEvent, type LedgerRecord } from "@/lib/schemas/ledger";
import { endsTask } from "../mending";
import { VERSIONS, type AnyState, type Rules } from "./versions";

/** The event stays as it was written, since only its own version of the rules knows its shape. 0.1.0 named no version. */
const writtenRecordSchema = ledgerRecordSchema.extend({
  rules: z.int().default(1),
  event: z.custom<LedgerEvent>((event) => event instanceof Object && "type" in event),
});

class WrongVersion extends Error {}

/** Why an entry could not be replayed, as the rest of a sentence about it. */
export const whyUnreadable = (error: unknown) =>
  error instanceof WrongVersion ? error.message : "cannot be read as an act that could follow those before it.";

/** An entry with its version of the rules, and its task's state before it, in that version's shape. */
export type Step = { record: LedgerRecord; rules: Rules; state: AnyState | null };

/** Rebuilds each task's state from a ledger's entries, in order, each under the rules that wrote it. */
export class TaskHistory {
  private version = 1;
  private readonly tasks = new Map<string, { state: AnyState; rules: Rules }>();
  /** The tasks that a motion has touched, which are kept for good. */
  private readonly kept = new Set<string>();

  read(body: string): Step {
    const record = writtenRecordSchema.parse(JSON.parse(body));
    const rules = VERSIONS.find(({ version }) => version === record.rules);
    if (!rules)
      throw new WrongVersion(
        `was written under version ${record.rules} of the rules. Verify it with a newer Touchstone.`,
      );
    // Otherwise a forger could choose the version that asks least.
    if (rules.version < this.version)
      throw new WrongVersion(`goes back from version ${this.version} of the rules to version ${rules.version}.`);
    this.version = rules.version;
    const last = record.task === null ? undefined : this.tasks.get(record.task);
    const state = last && (last.rules === rules ? last.state : rules.upgradeState(last.state));
    return { record, rules, state: state ?? null };
  }

  /** The task's state after the entry: the same object if nothing changed, and null for an entry of no task. */
  apply({ record, rules, state }: Step): AnyState | null {
    if (record.task === null) return null;
    const next = rules.applyEntry(state, record);
    if (record.event.type === "motion.proposed") this.kept.add(record.task);
    if (!endsTask(record.event)) this.tasks.set(record.task, { state: next, rules });
    else if (this.kept.has(record.task)) throw new Error("A task that a motion has touched is deleted.");
    else this.tasks.delete(record.task);
    return next;
  }
}
