import { isSettled, type GoldCase } from "@/lib/rules/calibration/calibration-data";
import { designOf } from "@/lib/rules/calibration/design";
import { goldTally } from "@/lib/rules/governance/gold-tallies";
import type { Position } from "@/lib/schemas/declaration";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { suiteCheck } from "@/lib/server/governance/suites/suite-check";
import { Prisma } from "@/lib/server/platform/db";
import { findScope, readWindow, sinceLastMove, verdictsIn } from "./case-window";
import type { Gathered, TaskReader } from "./gathered";
import { isGroundTruth, measureBlockingJudges } from "./judge-facts";
import { loosenedAlone, suiteChanges } from "./rule-changes";

export async function gatherPromotion(reader: TaskReader, to: Position, named?: string | null): Promise<Gathered> {
  const { db, task, now } = reader;
  const { scope, position: from } = findScope(task, named);
  const newest = await db.orm.case.findFirst({
    where: { taskId: task.id, scope: scope ?? undefined },
    orderBy: [{ occurredAt: "desc" }, { id: "desc" }],
  });
  const worker = newest?.worker ?? null;
  const window = await readWindow(reader, task.state.declaration.promotion.window, sinceLastMove(task, scope));
  const [{ byOthers }] = await db.query<[{ byOthers: number }]>(
    Prisma.sql`SELECT count(*)::int AS "byOthers" FROM ${window.members} c WHERE worker IS DISTINCT FROM ${worker}`,
  );
  const labelled = await countedGold(reader, isWorkOf(worker, scope));
  const gold = labelled.map(({ property, design, cases }) => ({
    property,
    all: goldTally(design, cases, "pass"),
    tested: goldTally(design, cases, "pass", true),
    window: goldTally(design, cases.filter(window.holds), "pass"),
  }));
  const exactChecks = [];
  for (const { id, key, technique, authority } of task.evaluators) {
    if (technique !== "deterministic" || authority !== "blocking") continue;
    exactChecks.push({ key, ...(await verdictsIn(reader, window.members, id)) });
  }
  const measured = await measureBlockingJudges(reader);
  const suite = await suiteCheck(db, task, worker, now);
  const weakened = await suiteChanges(reader);
  const automatic = task.state.declaration.promotion.execution === "automatic";
  return {
    facts: {
      kind: "autonomy",
      scope,
      from,
      to,
      worker,
      share: await shareOf(reader, worker, scope),
      window: window.facts,
      byOthers,
      gold,
      graders: measured.map(({ facts }) => facts),
      exactChecks,
      suite,
      loosened: automatic ? await loosenedAlone(reader, weakened) : undefined,
    },
    gold: [...labelled, ...measured.map(({ cited }) => cited)],
    cases: window.ids,
    versionsTried: await workersTried(reader),
    suiteChanges: weakened,
  };
}

export async function gatherSwap(reader: TaskReader, worker: string | null, named?: string | null): Promise<Gathered> {
  const { db, task, now } = reader;
  const scopes = named == null ? task.state.positions.map(({ scope }) => scope) : [findScope(task, named).scope];
  const only = isWorkOf(worker, named ?? null);
  const gold = await countedGold(reader, only);
  const measured = await measureBlockingJudges(reader, { only });
  return {
    facts: {
      kind: "worker",
      worker,
      scopes,
      share: await shareOf(reader, worker, named ?? null),
      labelled: new Set(gold.flatMap(({ cases }) => cases.filter(isSettled).map(({ caseId }) => caseId))).size,
      gold: gold.map(({ property, design, cases }) => ({ property, all: goldTally(design, cases, "pass") })),
      graders: measured.map(({ facts }) => facts),
      suite: await suiteCheck(db, task, worker, now),
    },
    gold,
    versionsTried: await workersTried(reader),
    suiteChanges: await suiteChanges(reader),
  };
}

/** The scope null takes in every case. */
const isWorkOf = (worker: string | null, scope: string | null) => (it: GoldCase) =>
  it.worker === worker && (scope === null || it.scope === scope);

async function shareOf({ db, task }: TaskReader, worker: string | null, scope: string | null) {
  const count = async (where = {}) =>
    (await db.orm.caseDay.aggregate({ where: { taskId: task.id, ...where }, _sum: { cases: true } }))._sum.cases ?? 0;
  const own = await count({ worker: worker ?? "", scope: scope ?? undefined });
  return own && own / (await count());
}

/** The counted ground-truth gold of some cases, for each property that has any. */
async function countedGold({ db, task }: TaskReader, only: (it: GoldCase) => boolean) {
  const found = [];
  for (const property of new Set(task.evaluators.map((it) => it.property))) {
    const design = designOf(await loadCalibrationData(db, task, property), { accept: isGroundTruth });
    const cases = design.cases.filter(only);
    if (cases.length) found.push({ property, design, cases });
  }
  return found;
}

const workersTried = async ({ db, task }: TaskReader) =>
  (await db.orm.caseDay.groupBy({ by: ["worker"], where: { taskId: task.id } })).length;
