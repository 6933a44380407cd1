import { groupBy } from "@/lib/common/collections";
import { formatList } from "@/lib/common/format";
import { canonicalJson } from "@/lib/common/json";
import type { LabelSource, VoidTarget } from "@/lib/schemas/void";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { sum } from "@/lib/stats";

export const listLabelSources = taskOperation("gold.read", async ({ db, task }) => ({
  sources: await labelSources(db, task),
}));

/** A rater's name: the person's, or that of the column from which labels were imported. */
export const raterName = (rater: string, userName: string) =>
  rater.startsWith("column:") ? rater.slice("column:".length) : userName;

type Row = {
  importId: string | null;
  userId: string;
  userName: string;
  rater: string;
  evaluatorId: number;
  rubricVersion: number | null;
  labels: number;
  lastAt: Date;
};

/** The imports, people and rubric versions behind the labels that count. A label has a giver and may have a rubric. */
export async function labelSources(db: Tx, task: Task): Promise<LabelSource[]> {
  const rows = await db.query<Row[]>`
    SELECT s.*, u.name AS "userName" FROM (
      SELECT import_id AS "importId", user_id AS "userId", rater, evaluator_id AS "evaluatorId",
        rubric_version AS "rubricVersion", count(*)::int AS labels, max(created_at) AS "lastAt"
      FROM live_labels WHERE task_id = ${task.id} GROUP BY 1, 2, 3, 4, 5) s
    JOIN users u ON u.id = s."userId" ORDER BY s."lastAt" DESC, s.rater`;
  const shares = rows.flatMap((row) => targetsOf(task, row).map((target) => ({ ...row, target })));
  return [...groupBy(shares, ({ target }) => canonicalJson(target)).values()].map((group) => ({
    target: group[0]!.target,
    name: nameOf(group[0]!.target, group),
    labels: sum(group, ({ labels }) => labels),
    lastAt: group[0]!.lastAt.toISOString(),
  }));
}

function targetsOf(task: Task, { importId, userId, evaluatorId, rubricVersion }: Row): VoidTarget[] {
  const giver: VoidTarget = importId ? { kind: "import", id: importId } : { kind: "person", id: userId };
  const ref = task.evaluators.find(({ id }) => id === evaluatorId)?.evaluation_basis.ref;
  return ref && rubricVersion ? [giver, { kind: "rubric", ref, version: rubricVersion }] : [giver];
}

function nameOf(target: VoidTarget, rows: Row[]) {
  const { userName } = rows[0]!;
  if (target.kind === "person") return userName;
  if (target.kind === "rubric") return `${target.ref}, version ${target.version}`;
  const columns = [...new Set(rows.map(({ rater }) => raterName(rater, userName)))].sort();
  return `${formatList(columns)}, imported by ${userName}`;
}

/** The first property that people label and that has any gold, or else the first that they could label. */
export async function mainProperty(db: Tx, task: Task) {
  const properties = task.evaluators.filter(({ technique }) => technique === "human").map((it) => it.property);
  for (const property of properties) {
    if (await db.orm.gold.findFirst({ where: { taskId: task.id, property }, select: { caseId: true } }))
      return property;
  }
  return properties[0];
}
