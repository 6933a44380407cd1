import { groupBy } from "@/lib/common/collections";
import { formatList } from "@/lib/common/format";
import { canonicalJson } from "@/lib/common/json";
import type { LabelSource, VoidTarget } from "@/lib/schemas/void";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { sum } from "@/lib/stats";
import { raterNames } from "./rater-names";
import { raterOf } from "./readers";

export const listLabelSources = taskOperation("gold.read", async ({ db, task }) => ({
  sources: await labelSources(db, task),
}));

type Row = {
  importId: string | null;
  userId: string;
  rater: string;
  evaluatorId: number;
  rubricVersion: number | null;
  labels: number;
  lastAt: Date;
};

/** The imports, people and rubric versions behind the labels that count. A label has a giver and may have a rubric. */
export async function labelSources(db: Tx, task: Task): Promise<LabelSource[]> {
  const rows = await db.query<Row[]>`
    SELECT import_id AS "importId", user_id AS "userId", rater, evaluator_id AS "evaluatorId",
      rubric_version AS "rubricVersion", count(*)::int AS labels, max(created_at) AS "lastAt"
    FROM live_labels WHERE task_id = ${task.id} GROUP BY 1, 2, 3, 4, 5 ORDER BY "lastAt" DESC, rater`;
  const raterName = await raterNames(db);
  const shares = rows.flatMap((row) => targetsOf(task, row).map((target) => ({ ...row, target })));
  const sources = [...groupBy(shares, ({ target }) => canonicalJson(target)).values()].map((group) => ({
    target: group[0]!.target,
    name: nameOf(group[0]!.target, group, raterName),
    labels: sum(group, ({ labels }) => labels),
    lastAt: group[0]!.lastAt.toISOString(),
  }));
  return tellImportsApart(db, sources);
}

/** Two imports of the same columns by one owner are told apart by their files and their order. */
async function tellImportsApart(db: Tx, sources: LabelSource[]) {
  const twins = [...groupBy(sources, ({ name }) => name).values()].filter((same) => same.length > 1).flat();
  const ids = twins.flatMap(({ target }) => (target.kind === "import" ? target.id : []));
  const imports = await db.orm.import.findMany({
    where: { id: { in: ids } },
    select: { id: true, fileName: true },
    orderBy: { seq: "asc" },
  });
  return sources.map((source) => {
    const at = imports.findIndex(({ id }) => source.target.kind === "import" && id === source.target.id);
    return at < 0 ? source : { ...source, name: `${source.name} (file ${at + 1}: ${imports[at]!.fileName})` };
  });
}

function targetsOf(task: Task, { importId, userId, evaluatorId, rubricVersion }: Row): VoidTarget[] {
  const giver: VoidTarget = importId ? { kind: "import", id: importId } : { kind: "person", id: userId };
  const ref = task.evaluators.find(({ id }) => id === evaluatorId)?.evaluation_basis.ref;
  return ref && rubricVersion ? [giver, { kind: "rubric", ref, version: rubricVersion }] : [giver];
}

function nameOf(target: VoidTarget, rows: Row[], raterName: (rater: string) => string) {
  const userName = raterName(raterOf(rows[0]!.userId));
  if (target.kind === "person") return userName;
  if (target.kind === "rubric") return `${target.ref}, version ${target.version}`;
  const columns = [...new Set(rows.map(({ rater }) => raterName(rater)))].sort();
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
