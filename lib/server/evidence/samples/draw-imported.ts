import { giveWay } from "@/lib/common/give-way";
import { frameOf, has, split } from "@/lib/rules/calibration/frame";
import { servedStrata, stillDrawn, uncovered } from "@/lib/rules/sampling/cover";
import { draw } from "@/lib/rules/sampling/draw";
import type { Context } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { largest, sum } from "@/lib/stats";
import { queueDraws } from "./queue-draws";
import { loadSamples, planThenSave, rankKeyOf, saveRound, type StoredSample } from "./store";

type Imported = {
  property: string;
  importId: string;
  caseIds: ArrayLike<number>;
  labelledIds: ArrayLike<number>;
  /** True when an undo draws a later import's labels again. The undo's ledger entry then covers it. */
  replayed?: boolean;
};

const ascending = (ids: ArrayLike<number>) => new Int32Array(ids).sort().filter((id, at, all) => id !== all[at - 1]);

/**
 * Counts an import's randomly chosen labels as a random draw from its file's cases: it extends the samples that cover
 * those cases, and is a new sample of the rest. Doing it again changes nothing. It gives how many labelled cases it drew.
 */
export async function drawImported(
  context: Context,
  task: Task,
  { property, importId, caseIds, labelledIds, replayed }: Imported,
) {
  const { db, now } = context;
  const [inFile, labelled] = [ascending(caseIds), ascending(labelledIds)];
  const plan = async () => {
    const samples = (await loadSamples(db, task, [property])).filter((it) => it.class === null);
    const { drawn } = await loadCalibrationData(db, task, property);
    await giveWay();
    const frame = frameOf(
      uncovered(
        inFile,
        samples.map((it) => it.frame),
      ),
    );
    const blank = { id: 0, class: null, from: null, to: null, siblingOf: null, rounds: [] };
    const rest: StoredSample = { ...blank, property, importId, rankKey: await rankKeyOf(db, task), frame };

    return [...samples, rest].flatMap((sample) => {
      const earlier = drawn.filter((it) => it.sampleId === sample.id && stillDrawn(it));
      const known = new Set(earlier.filter(({ position }) => position === 0).map(({ caseId }) => caseId));
      const imported = [...labelled.filter((id) => has(sample.frame.ids, id) && !known.has(id))];
      if (!imported.length) return [];
      // The file's cases had a chance of a label that the others did not, so they become strata of their own.
      const frame = split(sample.frame, (id) => has(inFile, id));
      const draws = [...earlier, ...imported.map((caseId) => ({ caseId, gold: null, example: false }))];
      const taken = new Set(draws.map(({ caseId }) => caseId));
      const request = { size: 0, by: [], rankKey: sample.rankKey, round: sample.rounds.length + 1 };
      const owed = draw(frame, { ...request, isFree: (id) => !taken.has(id), served: servedStrata(frame, draws) });
      const start = Math.max(
        0,
        largest(earlier, ({ position }) => position),
      );
      return {
        sample: { ...sample, frame },
        imported,
        added: owed.map((caseId, at) => ({ caseId, position: start + at + 1 })),
      };
    });
  };

  return planThenSave(context, task, plan, async (tx, rounds, revision) => {
    for (const { sample, imported, added } of rounds) {
      const draws = [...imported.map((caseId) => ({ caseId, position: 0 })), ...added];
      const design = { by: [], drawn: draws.length, overlap: 1 };
      const id = await saveRound(
        tx,
        task,
        sample,
        { ...design, at: now.toISOString(), imported: true },
        draws,
        revision,
        importId,
      );
      await queueDraws(tx, task, { id, property }, added, { overlap: 1, overlapShare: 1 });
      const what = { sample: id, property, class: null, extended: sample.id !== 0 };
      if (!replayed) await record(tx, context, task.name, { type: "sample.drawn", ...what, ...design });
    }
    return sum(rounds, ({ imported }) => imported.length);
  });
}
