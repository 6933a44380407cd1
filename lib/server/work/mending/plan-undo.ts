import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatList, plural } from "@/lib/common/format";
import { notFound, quote } from "@/lib/common/problem";
import { isJudge } from "@/lib/rules/evaluators";
import { describeCounts } from "@/lib/rules/import-counts";
import { whyNotRetired, withoutEvaluators } from "@/lib/rules/mending";
import { readersOf } from "@/lib/rules/runner/derived-judges";
import { changedFields } from "@/lib/rules/policy-fields";
import type { ActOf } from "@/lib/schemas/mending";
import { DEFAULT_POLICY } from "@/lib/schemas/policy";
import { entriesOf } from "@/lib/server/core/ledger/read-records";
import type { TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import type { ImportRow } from "@/lib/server/work/imports/find-imports";
import { findDerived } from "@/lib/server/work/training/find-derived";
import { sum } from "@/lib/stats";
import { refused, whyBusy, whyMotion, type Plan, type Planner } from "./plan";
import { countCases, whyNotDeleted } from "./plan-task-change";
import { surveyImport, type Survey } from "./survey-import";
import { attestedBy } from "./undo-attestations";

/** Why an import cannot be undone, whatever its task holds. */
export function refuseUndo({ status, undoable, fileName }: ImportRow): Plan | null {
  const no = (code: string, message: string) => refused(`Undo the import of ${fileName}`, code, message);
  if (status === "undone") return no("already_undone", "This import has been undone already.");
  if (status === "undoing") return no("already_undone", "This import is being undone.");
  if (status === "running") return no("import_running", "This import is still running. Undo it when it has ended.");
  if (undoable) return null;
  return no(
    "not_undoable",
    "Version 0.1.0 made this import and did not record its cases, so it cannot be undone. Void its labels, retire its evaluators or delete its task instead.",
  );
}

export async function planUndo(planner: Planner, act: ActOf<"undo">): Promise<Plan> {
  const { db, task } = planner;
  const row = await db.orm.import.findFirst({ where: { id: act.import, task: task.name } });
  if (!row) throw notFound(`${task.name} has no import ${quote(act.import)}.`);
  const summary = `Undo the import of ${row.fileName}`;
  const busy = await whyBusy(planner);
  const refusal = refuseUndo(row) ?? (busy && refused(summary, "task_busy", busy));
  if (refusal) return refusal;

  const survey = await surveyImport(planner, row);
  const { cases, verdicts, labels, kept, revived } = survey;
  const sampled = await db.query<{ property: string }[]>`
    SELECT DISTINCT s.property FROM sample_rounds r JOIN samples s ON s.id = r.sample_id WHERE r.import_id = ${row.id}`;
  const properties = new Set([...survey.properties, ...sampled.map(({ property }) => property)]);
  const unattested = (await attestedBy(db, task, row.id)).flatMap(({ key, heir }) => (heir ? [] : key));
  const judged = task.evaluators.filter((it) => survey.casesJudged.has(it.id)).map(({ key }) => key);
  const readers = readersOf(await findDerived(db, task), judged);
  const affected = task.evaluators
    .filter(
      (it) => [...judged, ...readers, ...unattested].includes(it.key) || (isJudge(it) && properties.has(it.property)),
    )
    .map(({ key }) => key);
  const deletesTask = !planner.byMotion && (await leavesTaskEmpty(planner, row, survey));
  const removed: string[] = [];
  for (const evaluator of deletesTask ? [] : task.evaluators) {
    const isLast = removed.length === task.evaluators.length - 1;
    if (!isLast && (await goesWithImport(planner, row, survey, evaluator))) removed.push(evaluator.key);
  }
  const staying = deletesTask ? [] : unattested.filter((key) => !removed.includes(key));
  const decisions = [...survey.decisions].sort((a, b) => a - b);
  const keyOfId = (id: number) => task.evaluators.find((it) => it.id === id)?.key ?? "a retired evaluator";

  return {
    summary,
    effects: [
      cases + verdicts + labels
        ? `It removes ${describeCounts(survey)}, for good.`
        : "It removes no case, verdict or label.",
      deletesTask && `The task ${task.name} goes too: an import made it, and nothing else is in it.`,
      removed.length > 0 && `It removes the evaluators that it declared: ${formatList(removed)}.`,
      readers.length > 0 &&
        `${formatList(readers.map(evaluatorName))} will lose the verdicts that came from these, and wait for new ones.`,
      sampled.length > 0 && !deletesTask && "The sample that its labels made, or added to, is taken back.",
      staying.length > 0 &&
        `It takes back its word that ${formatList(staying.map(evaluatorName))} never saw the task's earlier labels.`,
      revived > 0 && `The ${plural(revived, "label")} that it replaced will count again.`,
      kept > 0 &&
        `${plural(kept, "case")} will stay, since another import or the API sent them too, the gate has answered on them, or a rubric shows them.`,
    ].filter((it) => it !== false),
    lostWork: [
      ...[...survey.othersLabels].map(([by, count]) => `${plural(count, "label")} ${by}`),
      ...(survey.caseNotes ? [`${plural(survey.caseNotes, "note")} on its cases`] : []),
      ...(survey.caseTags ? [`${plural(survey.caseTags, "tag")} on its cases`] : []),
      ...[...survey.othersVerdicts].map(
        ([id, count]) => `${plural(count, "verdict")} of ${keyOfId(id)}, sent apart from this file`,
      ),
    ],
    motionBecause: whyMotion(task, decisions, affected),
    decisions,
    refusal: null,
    event: {
      type: "import.undone",
      import: row.id,
      file: row.fileName,
      ...{ cases, verdicts, labels, affected, removed, deletesTask },
      discardWork: !!act.discardWork,
      ...(removed.length > 0 && { declaration: withoutEvaluators(task.state, removed) }),
    },
    apply: (tx) => tx.orm.import.updateMany({ where: { id: row.id }, data: { status: "undoing" } }),
  };
}

/** An advisory evaluator goes if the import declared it, and nothing of it would be left. */
async function goesWithImport({ db, task }: Planner, row: ImportRow, survey: Survey, evaluator: TaskEvaluator) {
  const { id: evaluatorId, key, property } = evaluator;
  if (evaluator.importId !== row.id || whyNotRetired(task.state, key, null)) return false;
  if (evaluator.technique !== "human") {
    const days = await db.orm.verdictDay.aggregate({
      where: { evaluatorId },
      _sum: { pass: true, fail: true, abstained: true, error: true },
    });
    return sum(Object.values(days._sum), (count) => count ?? 0) === (survey.casesJudged.get(evaluatorId) ?? 0);
  }
  const where = { taskId: task.id, property };
  const labels = await db.orm.label.count({ where: { ...where, evaluatorId } });
  const asked = await db.orm.queueItem.count({ where: { ...where, open: true } });
  return labels === (survey.labelsUnder.get(evaluatorId) ?? 0) && !asked;
}

/** The entries of a task in which people have only imported and labelled. Any other is something that they set up. */
const IMPORTING = ["task.declared", "import.finished", "import.undone", "sample.drawn", "draw.taken_back"];
const FOLLOWING = ["drift.alarmed", "labels.voided", "judge.attested", "tag.renamed", "task.archived", "task.restored"];

async function leavesTaskEmpty(planner: Planner, row: ImportRow, { cases }: Survey) {
  const { db, task } = planner;
  const declaring = await db.orm.import.findMany({
    where: { task: task.name, declaredVersion: { not: null } },
    select: { declaredVersion: true },
  });
  if (!declaring.some(({ declaredVersion }) => declaredVersion === 1)) return false;
  if ((await countCases(planner)) > cases || (await whyNotDeleted(planner))) return false;
  const own = await entriesOf(db, task.name);
  // An import can set the test set's share, so a policy that differs in nothing else is not something set up.
  const hasOwnPolicy = changedFields({ ...task.state.policy, holdoutShare: 0 }, DEFAULT_POLICY).length > 0;
  const routine = [...IMPORTING, ...FOLLOWING, ...(hasOwnPolicy ? [] : ["policy.changed", "labels.unsealed"])];
  return (
    (await db.orm.ledgerEntry.count({ where: { ...own, type: "task.declared" } })) === declaring.length &&
    !(await db.orm.ledgerEntry.count({ where: { ...own, type: { notIn: routine } } })) &&
    !(await db.orm.runnable.count({ where: { taskId: task.id } })) &&
    !(await db.orm.import.count({ where: { task: task.name, id: { not: row.id }, status: "done", cases: { gt: 0 } } }))
  );
}
