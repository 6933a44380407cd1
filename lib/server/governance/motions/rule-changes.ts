import { firstPolicyOf } from "@/lib/rules/ledger/upgrade";
import { changedFields, fieldOf } from "@/lib/rules/policy-fields";
import { weakeningsOf } from "@/lib/rules/release/weakenings";
import type { Influences, SuiteChange } from "@/lib/schemas/motion-evidence";
import { newSuiteSchema } from "@/lib/schemas/suite";
import { recordsOf } from "@/lib/server/core/ledger/read-records";
import type { TaskReader } from "./gathered";

// How the rules that a motion is held to have themselves been changed.

async function firstPolicy({ db, task }: TaskReader) {
  const [first] = await recordsOf(db, task.name, ["task.declared", "task.offered"], 1);
  return firstPolicyOf(first!);
}

/** A bar that moved after the first label may have been moved to fit. */
export async function policyChanges(reader: TaskReader): Promise<Influences["policyChanges"]> {
  const { db, task } = reader;
  const records = await recordsOf(db, task.name, ["policy.changed"]);
  if (!records.length) return [];
  const initial = await firstPolicy(reader);
  const { _min: first } = await db.orm.label.aggregate({ where: { taskId: task.id }, _min: { createdAt: true } });
  return records.flatMap(({ seq, at, actor, event }, index) => {
    const fields = changedFields(records[index - 1]?.event.policy ?? initial, event.policy);
    return first.createdAt && new Date(at) >= first.createdAt ? { seq, at, by: actor.name, fields } : [];
  });
}

/** Each time that a suite was retired or made to ask less. */
export async function suiteChanges({ db, task }: TaskReader): Promise<SuiteChange[]> {
  // An entry commits with its version, so those read first all have theirs among the rows.
  const records = await recordsOf(db, task.name, ["suite.saved", "suite.retired"]);
  const rows = records.length
    ? await db.orm.suite.findMany({ where: { taskId: task.id }, omit: { regressions: true } })
    : [];
  return records.flatMap(({ seq, at, actor, event }) => {
    const change = { seq, at, by: actor.name, suite: event.name };
    if (event.type === "suite.retired") return { ...change, how: ["retired it"] };
    const [before, after] = [event.version - 1, event.version].map(
      (version) => rows.find((it) => it.name === event.name && it.version === version)?.body,
    );
    const how = before && after ? weakeningsOf(newSuiteSchema.parse(before), newSuiteSchema.parse(after)) : [];
    return how.length ? { ...change, how } : [];
  });
}

/** The settings that bear on a promotion, with the direction in which each asks less. */
const LOOSER = [
  ["minPassRate", -1],
  ["maxEscapeRate", 1],
  ["attributionDays", -1],
] as const;

/** What asks less of a promotion than it did when governors last adopted the declaration, and had no vote of its own. */
export async function loosenedAlone(reader: TaskReader, weakened: SuiteChange[]): Promise<string[]> {
  const { db, task } = reader;
  const initial = await firstPolicy(reader);
  const records = await recordsOf(db, task.name, ["task.declared", "policy.changed", "motion.closed"]);
  let [policy, voted, adoptedAt] = [initial, initial, 0];
  const carriedOut = new Set<number>();
  for (const { seq, event } of records) {
    // The entry that carries out a motion comes straight after its approval.
    const byMotion = carriedOut.has(seq);
    if (event.type === "motion.closed" && event.outcome === "approved") carriedOut.add(seq + 1);
    if (event.type === "task.declared" && byMotion) [voted, adoptedAt] = [policy, seq];
    if (event.type !== "policy.changed") continue;
    for (const field of byMotion ? changedFields(policy, event.policy) : [])
      voted = { ...voted, [field]: event.policy[field] };
    policy = event.policy;
  }
  const fields = LOOSER.filter(([field, sign]) => Math.sign(policy[field] - voted[field]) === sign);
  const alone = weakened.filter(({ seq }) => seq > adoptedAt && !carriedOut.has(seq));
  const suites = new Set(alone.map(({ suite }) => `the suite “${suite}”`));
  return [...fields.map(([field]) => `“${fieldOf(field).label}”`), ...suites];
}
