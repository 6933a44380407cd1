import { isSettled } from "@/lib/rules/calibration/calibration-data";
import { isPastHitl } from "@/lib/rules/declaration-change";
import { goldTally } from "@/lib/rules/governance/gold-tallies";
import type { Position } from "@/lib/schemas/declaration";
import { suiteCheck } from "@/lib/server/governance/suites/suite-check";
import { Prisma } from "@/lib/server/platform/db";
import { findScope, readWindow, sinceLastMove, trafficOf, verdictsIn } from "./case-window";
import { countedGold, gatherPassRate, isWorkOf } from "./gather-pass-rate";
import type { Gathered, TaskReader } from "./gathered";
import { measureBlockingJudges } from "./judge-facts";
import { loosenedAlone, suiteChanges } from "./rule-changes";

export async function gatherPromotion(reader: TaskReader, to: Position, named?: string | null): Promise<Gathered> {
  const { db, task, now } = reader;
  const { scope, position: from } = findScope(task, named);
  const newest = await db.orm.case.findFirst({
    where: { taskId: task.id, scope: scope ?? undefined, scenario: null },
    orderBy: [{ occurredAt: "desc" }, { id: "desc" }],
  });
  const worker = newest?.worker ?? null;
  const window = await readWindow(reader, task.state.declaration.promotion.window, sinceLastMove(task, scope));
  const [{ byOthers }] = await db.query<[{ byOthers: number }]>(
    Prisma.sql`SELECT count(*)::int AS "byOthers" FROM ${window.members} c WHERE worker IS DISTINCT FROM ${worker}`,
  );
  const passRate = await gatherPassRate(reader, { worker, scope, position: to, inWindow: window.holds });
  const exactChecks = [];
  for (const { id, key, technique, authority } of task.evaluators) {
    if (technique !== "deterministic" || authority !== "blocking") continue;
    exactChecks.push({ key, ...(await verdictsIn(reader, window.members, id)) });
  }
  const measured = await measureBlockingJudges(reader, {
    traffic: { worker: worker ?? "", scope: scope ?? undefined },
  });
  const suite = await suiteCheck(db, task, worker, now);
  const weakened = await suiteChanges(reader);
  const automatic = task.state.declaration.promotion.execution === "automatic";
  return {
    facts: {
      kind: "autonomy",
      ...passRate.facts,
      from,
      to,
      worker,
      share: await shareOf(reader, worker, scope),
      window: window.facts,
      byOthers,
      graders: measured.map(({ facts }) => facts),
      exactChecks,
      suite,
      loosened: automatic ? await loosenedAlone(reader, weakened) : undefined,
    },
    gold: [...passRate.cited, ...measured.map(({ cited }) => cited)],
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
  const passRates = [];
  for (const { scope, position } of task.state.positions) {
    if (!scopes.includes(scope) || !isPastHitl(position)) continue;
    const own = Prisma.sql`${trafficOf(task, scope, null)} AND c.worker IS NOT DISTINCT FROM ${worker}`;
    const { holds } = await readWindow(reader, task.state.declaration.promotion.window, own);
    passRates.push((await gatherPassRate(reader, { worker, scope, position, inWindow: holds })).facts);
  }
  return {
    facts: {
      kind: "worker",
      worker,
      scopes,
      share: await shareOf(reader, worker, named ?? null),
      labelled: new Set(gold.flatMap(({ cases }) => cases.filter(isSettled).map(({ caseId }) => caseId))).size,
      gold: gold.map(({ property, design, cases }) => ({ property, all: goldTally(design, cases, "pass") })),
      passRates,
      graders: measured.map(({ facts }) => facts),
      suite: await suiteCheck(db, task, worker, now),
    },
    gold,
    versionsTried: await workersTried(reader),
    suiteChanges: await suiteChanges(reader),
  };
}

async function shareOf({ db, task }: TaskReader, worker: string | null, scope: string | null) {
  const count = async (where = {}) =>
    (await db.orm.caseDay.aggregate({ where: { taskId: task.id, ...where }, _sum: { cases: true } }))._sum.cases ?? 0;
  const own = await count({ worker: worker ?? "", scope: scope ?? undefined });
  return own && own / (await count());
}

const workersTried = async ({ db, task }: TaskReader) =>
  (await db.orm.caseDay.groupBy({ by: ["worker"], where: { taskId: task.id } })).length;
