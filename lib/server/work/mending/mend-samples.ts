import { chunks, entry } from "@/lib/common/collections";
import { has, split, stratumOfCase, type Frame } from "@/lib/rules/calibration/frame";
import { draw } from "@/lib/rules/sampling/draw";
import { stratumSchema } from "@/lib/schemas/stored";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { settleGold } from "@/lib/server/evidence/gold/settle-gold";
import { queueDraws } from "@/lib/server/evidence/samples/queue-draws";
import { loadSamples, pack, unpack, type StoredSample } from "@/lib/server/evidence/samples/store";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf, insertRows } from "@/lib/server/platform/db/unnest";
import { largest } from "@/lib/stats";
import { markMended } from "./steps";

export type SampleChange = {
  /** The rounds of a sample to take out, by their index. */
  rounds?: (sample: StoredSample) => number[];
  /** More to take out, but only where no round that stays came after them. */
  ifLast?: (sample: StoredSample) => number[];
  /** Cases that leave the task. */
  isGone?: (caseId: number) => boolean;
};

/** A sample as it is being mended. `positions` has each drawn case. */
type Draft = Pick<StoredSample, "frame" | "rounds"> & { positions: Map<number, number> };

/** Takes rounds and cases out of a task's samples, so that what is left of each stratum is still a random draw of it. */
export async function mendSamples(tx: Tx, task: Task, change: SampleChange) {
  const revision = await markMended(tx, task);
  const rows = await tx.orm.sample.groupBy({ by: ["property"], where: { taskId: task.id } });
  const samples = await loadSamples(
    tx,
    task,
    rows.map(({ property }) => property),
  );
  /** By property, the cases that general samples no longer draw. A class's sample may have inherited those draws. */
  const released = new Map<string, Set<number>>();
  for (const sample of samples.toSorted((a, b) => Number(a.class !== null) - Number(b.class !== null))) {
    const inherited = entry(released, sample.property, () => new Set<number>());
    const undrawn = await mendSample(tx, task, sample, change, sample.class === null ? new Set() : inherited, revision);
    if (sample.class === null) for (const id of undrawn) inherited.add(id);
  }
}

/** Returns the cases that it no longer draws. */
async function mendSample(
  tx: Tx,
  task: Task,
  sample: StoredSample,
  { rounds, ifLast, isGone = () => false }: SampleChange,
  released: Set<number>,
  revision: number,
): Promise<number[]> {
  const unwanted = new Set(rounds?.(sample));
  const spare = new Set([...unwanted, ...(ifLast?.(sample) ?? [])]);
  if (!spare.size && !released.size && !sample.frame.ids.some(isGone)) return [];
  if (spare.size === sample.rounds.length || sample.frame.ids.every(isGone)) return deleteSample(tx, task, sample);

  const stored = await tx.query<{ caseId: number; position: number; stratum: number }[]>`
    SELECT case_id AS "caseId", position, stratum FROM draws WHERE sample_id = ${sample.id}`;
  const positions = new Map(stored.map(({ caseId, position }) => [caseId, position]));
  const draft: Draft = { frame: sample.frame, rounds: [...sample.rounds], positions };
  let isExact = true;
  for (const index of [...spare].sort((a, b) => b - a)) {
    const outcome = await takeOutRound(tx, sample, draft, index, unwanted.has(index));
    isExact &&= outcome !== "cut";
  }
  for (const id of released) if (positions.get(id) === 0) isExact = !positions.delete(id);
  const whole = draft.frame;
  const frame = restrict(whole, (id) => has(sample.frame.ids, id) && !isGone(id));
  for (const id of positions.keys()) if (!has(frame.ids, id)) positions.delete(id);

  const owed = isExact && frame.ids.length === whole.ids.length ? [] : drawOwed({ ...sample, ...draft, frame });
  for (const { caseId, position } of owed) positions.set(caseId, position);
  if (!isExact || owed.length)
    await tx.execute`UPDATE sample_rounds SET frame_before = NULL, strata_before = NULL WHERE sample_id = ${sample.id}`;
  await tx.orm.sample.updateMany({
    where: { id: sample.id },
    data: { frame: pack(frame), strata: frame.strata, rounds: draft.rounds, lastCaseId: frame.ids.at(-1)! },
  });

  const undrawn = stored.filter(({ caseId }) => !positions.has(caseId)).map(({ caseId }) => caseId);
  await tx.execute`DELETE FROM draws WHERE sample_id = ${sample.id} AND case_id = ANY(${arrayOf(undrawn, "int")})`;
  const moved = stored.flatMap(({ caseId, ...was }) => {
    const position = positions.get(caseId);
    const isSame =
      position === undefined || (position === was.position && stratumOfCase(frame, caseId) === was.stratum);
    return isSame ? [] : { caseId, position };
  });
  for (const part of chunks([...new Map([...moved, ...owed].map((it) => [it.caseId, it])).values()], 5_000)) {
    const insert = insertRows("draws", part, {
      case_id: ["int", (it) => it.caseId],
      sample_id: ["int", () => sample.id],
      stratum: ["int", (it) => stratumOfCase(frame, it.caseId)],
      position: ["int", (it) => it.position],
      prelabelled: ["bool", () => false],
      revision: ["int", () => revision],
    });
    await tx.execute`${insert} ON CONFLICT (sample_id, case_id) DO UPDATE
      SET (stratum, position, revision) = (excluded.stratum, excluded.position, excluded.revision)`;
  }
  await unqueue(tx, task, sample);
  await queueDraws(tx, task, sample, owed, { overlap: 1, overlapShare: 1 });
  return undrawn;
}

/**
 * The last round is rolled back to the sample as it was. An earlier one can only be cut out, since later draws depended
 * on it: its imported cases become strata of their own, which later draws passed over.
 */
async function takeOutRound(tx: Tx, sample: StoredSample, draft: Draft, index: number, must: boolean) {
  const where = { sampleId: sample.id, round: index };
  const { caseIds, positionsBefore, frameBefore, strataBefore } = await tx.orm.sampleRound.findFirstOrThrow({ where });
  const isLast = index === draft.rounds.length - 1 && frameBefore !== null;
  if (!isLast && !must) return "kept";
  const freed = new Set<number>();
  caseIds.forEach((id, at) => {
    const [before, now] = [positionsBefore[at]!, draft.positions.get(id)];
    if (now === undefined || !(isLast || now === 0)) return;
    if (before >= 0) draft.positions.set(id, before);
    else if (draft.positions.delete(id)) freed.add(id);
  });
  if (isLast) {
    const earlier = unpack(frameBefore, stratumSchema.array().parse(strataBefore));
    draft.frame = withoutJudges(earlier, (key) => !(key in draft.frame.strata[0]!.verdicts));
  } else draft.frame = split(draft.frame, (id) => freed.has(id));
  draft.rounds.splice(index, 1);
  await tx.orm.sampleRound.deleteMany({ where });
  await tx.orm.sampleRound.updateMany({ where: { ...where, round: { gt: index } }, data: { round: { decrement: 1 } } });
  return isLast ? "rolled back" : "cut";
}

/** A frame of some of its cases, without the strata that this leaves empty. */
function restrict({ ids, stratumOf, strata }: Frame, stays: (id: number) => boolean): Frame {
  const left = { ids: ids.filter(stays), stratumOf: stratumOf.filter((_, at) => stays(ids[at]!)), strata };
  return left.ids.length === ids.length ? { ids, stratumOf, strata } : split(left, () => null);
}

/** The same strata, no longer said to follow these judges' verdicts. */
export const withoutJudges = (frame: Frame, isDropped: (key: string) => boolean): Frame => ({
  ...frame,
  strata: frame.strata.map((stratum) => ({
    ...stratum,
    verdicts: Object.fromEntries(Object.entries(stratum.verdicts).filter(([key]) => !isDropped(key))),
  })),
});

/** One case for each stratum that is left with no draw, without which the sample could not count. */
function drawOwed({ frame, positions, rankKey, rounds }: StoredSample & Draft) {
  const served = new Set([...positions.keys()].map((id) => stratumOfCase(frame, id)));
  const isFree = (id: number) => !positions.has(id);
  const start = Math.max(
    0,
    largest([...positions.values()], (position) => position),
  );
  return draw(frame, { size: 0, by: [], rankKey, round: rounds.length + 1, isFree, served }).map((caseId, at) => ({
    caseId,
    position: start + at + 1,
  }));
}

async function deleteSample(tx: Tx, task: Task, sample: StoredSample) {
  const [{ undrawn }] = await tx.query<[{ undrawn: number[] }]>`
    WITH gone AS (DELETE FROM draws WHERE sample_id = ${sample.id} RETURNING case_id)
    SELECT ARRAY(SELECT case_id FROM gone) AS undrawn`;
  await unqueue(tx, task, sample);
  await tx.orm.sampleRound.deleteMany({ where: { sampleId: sample.id } });
  await tx.orm.sample.deleteMany({ where: { id: sample.id } });
  return undrawn;
}

/** Takes the cases that a sample no longer draws out of the queue, unless they are there for another reason too. */
async function unqueue(tx: Tx, task: Task, { id, property }: StoredSample) {
  const rows = await tx.query<{ caseId: number }[]>`
    UPDATE queue_items q SET sample_id = (SELECT min(d.sample_id) FROM draws d JOIN samples s ON s.id = d.sample_id
      WHERE d.case_id = q.case_id AND s.property = q.property AND d.position > 0)
    WHERE task_id = ${task.id} AND sample_id = ${id}
      AND NOT EXISTS (SELECT FROM draws WHERE sample_id = ${id} AND case_id = q.case_id)
    RETURNING case_id AS "caseId"`;
  for (const part of chunks(
    rows.map(({ caseId }) => caseId),
    5_000,
  )) {
    await tx.execute`DELETE FROM queue_items WHERE case_id = ANY(${arrayOf(part, "int")}) AND property = ${property}
      AND sample_id IS NULL AND NOT handpicked AND held_until IS NULL`;
    await settleGold(tx, task, property, part);
  }
}
