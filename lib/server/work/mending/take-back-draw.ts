import { formatList, plural } from "@/lib/common/format";
import { notFound } from "@/lib/common/problem";
import { isJudge } from "@/lib/rules/evaluators";
import type { ActOf } from "@/lib/schemas/mending";
import { sampleSchema } from "@/lib/schemas/sample";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { ofCases } from "./imported-rows";
import { mendSamples } from "./mend-samples";
import { NO_OBSTACLE, refused, whyBusy, whyMotion, type Plan, type Planner } from "./plan";
import { loadDecisions } from "./survey-import";

/** A sample's latest draw, and that of each sample of another property that was drawn together with it. */
async function lastDraws({ db, task }: Planner, sampleId: number) {
  const rows = await db.orm.sample.findMany({
    where: { taskId: task.id },
    select: { id: true, property: true, siblingOf: true, rounds: true },
  });
  const draws = rows.map(({ id, property, siblingOf, rounds }) => {
    const all = sampleSchema.shape.rounds.parse(rounds);
    return { id, property, family: siblingOf ?? id, index: all.length - 1, ...all.at(-1)! };
  });
  const named = draws.find(({ id }) => id === sampleId);
  if (!named) throw notFound(`${task.name} has no sample ${sampleId}.`);
  return draws.filter((it) => it.family === named.family && it.at === named.at && it.imported === named.imported);
}

export async function planTakeBack(planner: Planner, { sample }: ActOf<"take-back">): Promise<Plan> {
  const { db, task } = planner;
  const summary = `Take back the latest draw of sample ${sample}`;
  const [draws, busy] = [await lastDraws(planner, sample), await whyBusy(planner)];
  if (busy) return refused(summary, "task_busy", busy);
  if (draws[0]!.imported)
    return refused(summary, "imported_draw", "An import made this draw. Undo the import instead.");

  const [drawn, reused, properties] = [new Set<number>(), [] as number[], new Set<string>()];
  for (const { id: sampleId, property, index } of draws) {
    const round = await db.orm.sampleRound.findFirst({ where: { sampleId, round: index } });
    if (index > 0 && !round?.frameBefore)
      return refused(summary, "cannot_take_back", "The sample as it was before this draw is not on record.");
    const own = await db.query<{ caseId: number; prelabelled: boolean }[]>`
      SELECT case_id AS "caseId", prelabelled FROM draws WHERE sample_id = ${sampleId} AND position > 0
        AND (${index === 0} OR case_id = ANY(${arrayOf(round?.caseIds ?? [], "int")}))`;
    const labelsOn = (prelabelled: boolean) => db.query<{ id: number }[]>`
      SELECT l.id FROM ${ofCases(
        "labels",
        "l",
        own.filter((it) => it.prelabelled === prelabelled).map((it) => it.caseId),
      )}
      WHERE l.property = ${property}`;
    if ((await labelsOn(false)).length)
      return refused(summary, "already_labelled", "Someone has labelled a case of this draw, so it stands.");
    for (const { caseId } of own) drawn.add(caseId);
    for (const { id } of await labelsOn(true)) {
      reused.push(id);
      properties.add(property);
    }
  }

  // Labels from before the draw began to count because of it.
  const decisions = (await loadDecisions(db, task.id, new Date(draws[0]!.at)))
    .filter(({ labels }) => reused.some((id) => labels.has(id)))
    .map(({ id }) => id);
  const affected = task.evaluators.filter((it) => isJudge(it) && properties.has(it.property)).map(({ key }) => key);
  const emptied = draws.filter(({ index }) => index === 0).map(({ id }) => String(id));
  return {
    ...NO_OBSTACLE,
    summary,
    effects: [
      `${plural(drawn.size, "case")} drawn for ${formatList(draws.map(({ property }) => property))} will leave the queue, and can be drawn again.`,
      emptied.length
        ? `Sample ${formatList(emptied)} goes, since this was its only draw.`
        : "The sample is as it was before.",
      ...(reused.length
        ? [`${plural(reused.length, "earlier label")} on those cases will stay, and stop counting.`]
        : []),
    ],
    motionBecause: whyMotion(task, decisions, affected),
    decisions,
    event: { type: "draw.taken_back", sample, drawn: drawn.size },
    apply: (tx) =>
      mendSamples(tx, task, { rounds: ({ id }) => draws.filter((it) => it.id === id).map(({ index }) => index) }),
  };
}
