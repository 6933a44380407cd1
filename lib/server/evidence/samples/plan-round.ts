import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, plural } from "@/lib/common/format";
import { invalid, notFound, quote } from "@/lib/common/problem";
import type { DrawnCase } from "@/lib/rules/calibration/calibration-data";
import { frameOf, has, isSplitBy, split, splitByJudge, stratumOfCase, type Frame } from "@/lib/rules/calibration/frame";
import { servedStrata, splitLike, stillDrawn, uncovered } from "@/lib/rules/sampling/cover";
import { draw } from "@/lib/rules/sampling/draw";
import type { DrawSample } from "@/lib/schemas/sample";
import { findEvaluator, type Task } from "@/lib/server/core/tasks/find-task";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import type { Tx } from "@/lib/server/platform/db";
import { largest } from "@/lib/stats";
import { scanCaseIds, scanSides } from "./scan-cases";
import type { NewDraw, StoredSample } from "./store";

export type PlannedRound = { sample: StoredSample; added: NewDraw[]; inherited: NewDraw[] };

type RoundContext = { db: Tx; task: Task; request: DrawSample; rankKey: Uint8Array<ArrayBuffer> };

/** The next draw for one property: a new sample of the cases that none covers, or else more from an earlier one. */
export async function planRound(
  roundContext: RoundContext,
  property: string,
  samples: StoredSample[],
): Promise<PlannedRound> {
  const { db, task, request } = roundContext;
  const { drawn } = await loadCalibrationData(db, task, property);
  const named = request.extend === undefined ? undefined : findExtended(samples, request, property);
  const wanted = await scanCaseIds(db, task, { ...request, class: named?.class ?? request.class, readable: true });
  const taken = drawn.filter(stillDrawn);
  const sample = named ?? (await chooseSample(roundContext, property, samples, wanted, taken));

  let frame = sample.frame;
  let draws = taken.filter(({ sampleId }) => sampleId === sample.id);
  let inherited: DrawnCase[] = [];
  if (sample.class !== null) {
    const general = samples.filter((it) => it.class === null);
    const own = new Set(draws.map(({ caseId }) => caseId));
    const isGeneral = ({ sampleId }: DrawnCase) => general.some(({ id }) => id === sampleId);
    inherited = taken.filter((it) => isGeneral(it) && !own.has(it.caseId) && has(sample.frame.ids, it.caseId));
    frame = splitLike(
      frame,
      general.map((it) => it.frame),
    );
    draws = [...draws, ...inherited];
  }
  frame = await stratify(roundContext, frame);
  const dates = sample.id && (request.from ?? request.to) ? await limitToDates(roundContext, frame) : undefined;
  frame = dates?.frame ?? frame;

  const drawnIds = new Set(draws.map(({ caseId }) => caseId));
  const readable = dates ? await scanCaseIds(db, task, { readable: true }, frame.ids) : wanted;
  const isFree = (id: number) => !drawnIds.has(id) && has(readable, id);
  const served = servedStrata(frame, draws);
  const round = sample.rounds.length + 1;
  const ids = draw(frame, { ...request, rankKey: sample.rankKey, round, isFree, served, within: dates?.within });
  const start = Math.max(
    0,
    largest(draws, (it) => (it.sampleId === sample.id ? it.position : 0)),
  );
  return {
    sample: { ...sample, frame },
    added: ids.map((caseId, at) => ({ caseId, position: start + at + 1 })),
    inherited: inherited.map(({ caseId }) => ({ caseId, position: 0 })),
  };
}

function findExtended(samples: StoredSample[], { extend, class: name }: DrawSample, property: string) {
  const named = samples.find(({ id, siblingOf }) => id === extend || siblingOf === extend);
  if (!named) throw notFound(`This task has no sample ${extend} of ${quote(property)}.`);
  if (name === undefined || name === named.class) return named;
  throw invalid(
    "wrong_class",
    `Sample ${extend} is not limited to ${quote(name)}. Leave out extend to draw from that class.`,
  );
}

async function chooseSample(
  roundContext: RoundContext,
  property: string,
  samples: StoredSample[],
  wanted: Int32Array,
  taken: DrawnCase[],
) {
  const { request, rankKey } = roundContext;
  const { class: name = null, from = null, to = null } = request;
  const peers = samples.filter((it) => it.class === name);
  let ids = uncovered(
    wanted,
    peers.map((it) => it.frame),
  );
  if (request.skipUnjudged) ids = await judgedAmong(roundContext, ids);
  if (ids.length) {
    return {
      id: 0,
      property,
      class: name,
      from,
      to,
      siblingOf: null,
      importId: null,
      rankKey,
      rounds: [],
      frame: frameOf(ids),
    };
  }
  const hasRoom = ({ id: own, frame }: StoredSample) => {
    const drawn = new Set(taken.filter(({ sampleId }) => sampleId === own).map(({ caseId }) => caseId));
    return frame.ids.some((id) => !drawn.has(id) && has(wanted, id));
  };
  const latest = peers.findLast(hasRoom) ?? peers.findLast(({ frame }) => frame.ids.some((id) => has(wanted, id)));
  if (latest) return latest;
  const narrowed = name !== null || from || to;
  throw invalid("no_cases", `There is no case to draw from${narrowed ? " with that class and those dates" : " yet"}.`);
}

async function judgedAmong({ db, task, request }: RoundContext, ids: Int32Array) {
  for (const key of request.by) {
    const sides = await scanSides(db, findEvaluator(task, key).id, ids);
    ids = ids.filter((_, index) => sides[index] !== undefined);
  }
  return ids;
}

/** A judge that ran on only some cases may have run on those that have gold, and its strata would then not be random. */
async function stratify({ db, task, request }: RoundContext, frame: Frame) {
  for (const key of request.by.filter((judge) => !isSplitBy(frame, judge))) {
    const sides = (await scanSides(db, findEvaluator(task, key).id, frame.ids)).filter((side) => side !== undefined);
    if (sides.length < frame.ids.length) {
      const gap = `${formatCount(frame.ids.length - sides.length)} of the sample's ${plural(frame.ids.length, "case")}`;
      throw invalid(
        "judge_incomplete",
        `${evaluatorName(key)} has no verdict on ${gap}. A sample can be drawn by the verdicts of a judge only if it was run on all of them.`,
      );
    }
    frame = splitByJudge(frame, key, sides);
  }
  return frame;
}

/** An extension from some dates alone makes those cases strata of their own. */
async function limitToDates({ db, task, request: { from, to } }: RoundContext, whole: Frame) {
  const inRange = await scanCaseIds(db, task, { from, to }, whole.ids);
  const frame = split(whole, (id) => has(inRange, id));
  const strata = new Set(inRange.filter((id) => has(frame.ids, id)).map((id) => stratumOfCase(frame, id)));
  return { frame, within: (stratum: number) => strata.has(stratum) };
}
