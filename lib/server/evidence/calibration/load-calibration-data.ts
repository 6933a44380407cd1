import { entry, groupBy } from "@/lib/common/collections";
import type { Alarm, DrawnCase, CalibrationData, SampleFacts } from "@/lib/rules/calibration/calibration-data";
import { CaseTable } from "@/lib/rules/calibration/case-table";
import { LISTED_CLASSES } from "@/lib/rules/largest-classes";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { byteCache } from "@/lib/server/platform/cache/byte-cache";
import { PREPARED, type Tx } from "@/lib/server/platform/db";
import { uncancelled } from "@/lib/server/platform/db/cancellation";
import { loadSources, sourcesHeads, type SourcesHead } from "./load-sources";
import { readDraws } from "./read-draws";

type Head = {
  revision: number;
  mended: number;
  /** True if cases with the same input are one group. */
  byInput: boolean;
  samples: (SampleFacts & { rounds: number; revision: number })[];
  evaluators: [id: number, key: string][];
  alarms: (Alarm & { key: string })[];
  sources: SourcesHead[];
};
type Loaded = { head: Head; calibrationData: CalibrationData & { revision: number } };

/**
 * A cache for each database handle. A transaction has its own, so that data which it may roll back is never served to
 * others.
 */
const caches = new WeakMap<Tx, ReturnType<typeof newCache>>();

const newCache = () => ({
  loaded: byteCache<string, Loaded>("drawnCases", bytesOf),
  /** Readers of one property take turns, so that each change is read once. */
  turns: new Map<string, Promise<unknown>>(),
});

const BYTES = { case: 800, verdict: 120, measure: 6_000 };

/** The cases, and the calibrations that are computed from them and kept for as long. */
function bytesOf({ calibrationData: { drawn } }: Loaded) {
  const { kinds } = CaseTable.of(drawn);
  const judges = Math.max(1, ...kinds.slice(-100).map(({ verdicts }) => Object.keys(verdicts).length));
  const classes = Math.min(LISTED_CLASSES, new Set(kinds.map((it) => it.class)).size);
  return drawn.length * (BYTES.case + judges * BYTES.verdict) + judges * (classes + 1) * BYTES.measure;
}

/**
 * The drawn cases of a property with their gold and verdicts, as of now. It costs one small query while nothing has
 * changed, and otherwise reads only the cases that did. The result is shared: never change it.
 */
export async function loadCalibrationData(db: Tx, task: Task, property: string): Promise<Loaded["calibrationData"]> {
  const { loaded, turns } = entry(caches, db, newCache);
  const key = `${task.id} ${property}`;
  const load = async () => {
    const cached = loaded.get(key);
    // A first load can take seconds. It goes on if its caller leaves, so that the next one finds it done.
    const current = await uncancelled(() => refresh(db, task, property, cached));
    if (current !== cached) loaded.set(key, current);
    return current.calibrationData;
  };
  const turn = (turns.get(key) ?? Promise.resolve()).then(load, load);
  turns.set(key, turn);
  return turn.finally(() => turns.get(key) === turn && turns.delete(key));
}

async function refresh(db: Tx, task: Task, property: string, cached: Loaded | undefined): Promise<Loaded> {
  const head = await readHead(db, task, property);
  // Revisions tell only of draws that were added or changed, not of those that a mending removed.
  const basis = ({ byInput, mended, sources }: Head) => JSON.stringify([byInput, mended, sources]);
  const before = cached && basis(cached.head) === basis(head) ? cached : undefined;
  if (before?.head.revision === head.revision && before.head.alarms.length === head.alarms.length) return before;
  const sources = before?.calibrationData.sources ?? (await loadSources(db, head.sources));
  const reading = { keys: new Map(head.evaluators), byInput: head.byInput, sources };
  let table = CaseTable.of(before?.calibrationData.drawn ?? []);
  const since = before?.head.revision ?? 0;
  const waiting: DrawnCase[] = [];
  for (const { id } of head.samples.filter(({ revision }) => revision > since)) {
    for await (const page of readDraws(db, id, property, since, reading)) {
      // Adding cases copies the table, so they are added in batches that grow with it.
      if (waiting.push(...page) > table.cases.length / 32) table = table.with(waiting.splice(0));
    }
  }
  const alarms = Object.fromEntries(groupBy(head.alarms, ({ key }) => key));
  const loaded = {
    head,
    calibrationData: {
      revision: head.revision,
      samples: head.samples,
      drawn: table.with(waiting).cases,
      alarms,
      sources,
    },
  };
  // An extension in the meantime may have renumbered the strata under the cases that were read.
  const shape = ({ samples, evaluators, mended }: Head) =>
    `${mended} ${samples.map(({ rounds }) => rounds).join()} ${evaluators.length}`;
  return shape(await readHead(db, task, property)) === shape(head) ? loaded : refresh(db, task, property, loaded);
}

async function readHead(db: Tx, task: Task, property: string): Promise<Head> {
  const [head] = await db.query<[Head]>`
    ${PREPARED} SELECT r.gold AS revision, r.mended, r.varied_inputs AND ${task.state.policy.groupBy === "input"} AS "byInput",
      (SELECT coalesce(json_agg(json_build_object('id', s.id, 'class', s.class, 'strata', s.strata,
          'from', date_part('epoch', s."from") * 1000, 'to', date_part('epoch', s."to") * 1000,
          'lastCaseId', s.last_case_id, 'rounds', jsonb_array_length(s.rounds),
          'revision', (SELECT max(revision) FROM draws WHERE sample_id = s.id)) ORDER BY s.id), '[]')
        FROM samples s WHERE s.task_id = r.task_id AND s.property = ${property}) AS samples,
      (SELECT json_agg(json_build_array(id, key)) FROM evaluators WHERE task_id = r.task_id) AS evaluators,
      ${sourcesHeads(task.id)} AS sources,
      (SELECT coalesce(json_agg(json_build_object('key', e.key, 'order', a."order", 'rate', a.rate,
            'raisedAt', round(date_part('epoch', a.raised_at) * 1000))
          ORDER BY a."order" COLLATE "C"), '[]')
        FROM drift_alarms a JOIN evaluators e ON e.id = a.evaluator_id WHERE e.task_id = r.task_id) AS alarms
    FROM task_revisions r WHERE r.task_id = ${task.id}`;
  return head;
}
