import { hash, randomBytes } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";
import { chunks } from "@/lib/common/collections";
import { stratumOfCase, type Frame, type Stratum } from "@/lib/rules/calibration/frame";
import { sampleSchema, type Round } from "@/lib/schemas/sample";
import { stratumSchema } from "@/lib/schemas/stored";
import type { Context } from "@/lib/server/core/access/operation";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { markDrawsChanged, bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import type { Tx } from "@/lib/server/platform/db";
import { lockIngest } from "@/lib/server/platform/db/locks";
import { arrayOf, insertRows, unnest } from "@/lib/server/platform/db/unnest";

const strataSchema = stratumSchema.array();

export type StoredSample = {
  /** 0 until it is saved. */
  id: number;
  property: string;
  class: string | null;
  from: Date | null;
  to: Date | null;
  siblingOf: number | null;
  importId: string | null;
  rankKey: Uint8Array<ArrayBuffer>;
  rounds: Round[];
  frame: Frame;
};

/** The gaps between ids, then the strata, as little-endian 32-bit integers, deflated: under a byte for each case. */
export function pack({ ids, stratumOf }: Frame) {
  const words = new Int32Array(2 * ids.length);
  for (let at = 0; at < ids.length; at++) words[at] = ids[at]! - (ids[at - 1] ?? 0);
  words.set(stratumOf, ids.length);
  return new Uint8Array(deflateSync(words, { level: 3 }));
}

export function unpack(packed: Uint8Array, strata: Stratum[]): Frame {
  const words = new Int32Array(new Uint8Array(inflateSync(packed)).buffer);
  const ids = words.subarray(0, words.length / 2);
  for (let at = 1; at < ids.length; at++) ids[at]! += ids[at - 1]!;
  return { ids, stratumOf: words.subarray(ids.length), strata };
}

/** A task's samples of some properties, oldest first. */
export async function loadSamples(db: Tx, task: Task, properties: string[]): Promise<StoredSample[]> {
  const rows = await db.orm.sample.findMany({
    where: { taskId: task.id, property: { in: properties } },
    orderBy: { id: "asc" },
  });
  return rows.map((row) => ({
    ...row,
    rounds: sampleSchema.shape.rounds.parse(row.rounds),
    frame: unpack(row.frame, strataSchema.parse(row.strata)),
  }));
}

/** All of a task's samples rank its cases alike, so samples of two properties draw the same cases, read once. */
export async function rankKeyOf(db: Tx, task: Task) {
  const first = await db.orm.sample.findFirst({
    where: { taskId: task.id },
    orderBy: { id: "asc" },
    select: { rankKey: true },
  });
  if (first) return first.rankKey;
  // The demo must tell the same story each time.
  return new Uint8Array(task.simulated ? hash("sha256", task.name, "buffer").subarray(0, 16) : randomBytes(16));
}

/**
 * Reading a million cases takes too long for a transaction, so a draw is planned outside one, and planned again if
 * another draw of the task was saved meanwhile. `save` gets the revision with which to stamp what it writes.
 */
export async function planThenSave<Plan, Result>(
  { db }: Context,
  task: Task,
  plan: () => Promise<Plan>,
  save: (tx: Tx, plan: Plan, revision: number) => Promise<Result>,
): Promise<Result> {
  const roundsSoFar = async (reader: Tx) => {
    const [{ rounds }] = await reader.query<[{ rounds: string }]>`
      SELECT concat(sum(jsonb_array_length(rounds)), ' ', (SELECT mended FROM task_revisions WHERE task_id = ${task.id}))
        AS rounds FROM samples WHERE task_id = ${task.id}`;
    return rounds;
  };
  for (;;) {
    const seen = await roundsSoFar(db);
    const planned = await plan();
    const saved = await db.transaction(async (tx) => {
      await lockIngest(tx, task.name);
      if ((await roundsSoFar(tx)) !== seen) return null;
      const revision = await bumpGoldRevision(tx, task.id, []);
      await markDrawsChanged(tx, task.id);
      return { result: await save(tx, planned, revision) };
    });
    if (saved) return saved.result;
  }
}

export type NewDraw = { caseId: number; position: number };

const CHUNK = 5_000;

/** Saves a sample with one more round, and moves its earlier draws to the strata in which they now stand. */
export async function saveRound(
  tx: Tx,
  task: Task,
  sample: StoredSample,
  round: Round,
  draws: NewDraw[],
  revision: number,
  /** The import that this round is of. */
  roundImportId: string | null = null,
) {
  const { id: known, frame, rounds, property, from, to, siblingOf, importId, rankKey } = sample;
  const data = { frame: pack(frame), strata: frame.strata, rounds: [...rounds, round] };
  const first = { taskId: task.id, property, class: sample.class, from, to, siblingOf, importId, rankKey };
  const before = known
    ? await tx.orm.sample.findUnique({ where: { id: known }, select: { frame: true, strata: true } })
    : null;
  const { id } = known
    ? await tx.orm.sample.update({ where: { id: known }, data, select: { id: true } })
    : await tx.orm.sample.create({
        data: { ...first, ...data, lastCaseId: frame.ids.at(-1)!, createdAt: new Date(round.at) },
        select: { id: true },
      });

  const earlier = await tx.orm.draw.findMany({
    where: { sampleId: id },
    select: { caseId: true, stratum: true, position: true },
  });
  const positions = new Map(earlier.map(({ caseId, position }) => [caseId, position]));
  const caseIds = arrayOf(
    draws.map(({ caseId }) => caseId),
    "int",
  );
  const positionsBefore = arrayOf(
    draws.map(({ caseId }) => positions.get(caseId) ?? -1),
    "int",
  );
  await tx.execute`
    INSERT INTO sample_rounds (sample_id, round, import_id, case_ids, positions_before, frame_before, strata_before)
    VALUES (${id}, ${rounds.length}, ${roundImportId}, ${caseIds}, ${positionsBefore},
      ${before && Buffer.from(before.frame)}, ${before && JSON.stringify(before.strata)}::jsonb)`;
  const moved = earlier.filter(({ caseId, stratum }) => stratumOfCase(frame, caseId) !== stratum);
  for (const part of chunks(moved, CHUNK)) {
    const rows = unnest(part, {
      case_id: ["int", (it) => it.caseId],
      stratum: ["int", (it) => stratumOfCase(frame, it.caseId)],
    });
    await tx.execute`UPDATE draws d SET stratum = t.stratum, revision = ${revision} FROM ${rows}
      WHERE d.sample_id = ${id} AND d.case_id = t.case_id`;
  }
  for (const part of chunks(draws, CHUNK)) {
    const insert = insertRows("draws", part, {
      sample_id: ["int", () => id],
      case_id: ["int", (it) => it.caseId],
      stratum: ["int", (it) => stratumOfCase(frame, it.caseId)],
      position: ["int", (it) => it.position],
      prelabelled: ["bool", () => false],
      revision: ["int", () => revision],
    });
    await tx.execute`${insert}
      ON CONFLICT (sample_id, case_id) DO UPDATE SET position = excluded.position, revision = excluded.revision`;
  }
  return id;
}
