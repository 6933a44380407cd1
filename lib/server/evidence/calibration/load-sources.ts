import type { JudgeHistory, Sources } from "@/lib/rules/calibration/freshness";
import { Prisma, type Tx } from "@/lib/server/platform/db";

type Stage = Pick<JudgeHistory, "key" | "importId" | "olderLabelsFresh"> & { registeredAt: string };

/** A registered version's sources without its groups, which are many and never change. */
export type SourcesHead = { id: number; key: string; readNothingElse: boolean; stages: Stage[] };

/** The `SourcesHead` of each registered version of a task, as one JSON list. */
export const sourcesHeads = (taskId: number) => Prisma.sql`
  (SELECT coalesce(json_agg(json_build_object('id', n.id, 'key', n.key, 'readNothingElse', v.read_nothing_else,
      'stages', (SELECT coalesce(json_agg(json_build_object('key', e.key, 'registeredAt', e.registered_at,
          'importId', e.import_id, 'olderLabelsFresh', e.older_labels_fresh) ORDER BY e.id), '[]')
        FROM evaluators e WHERE e.task_id = n.task_id AND e.key = ANY(v.stages))) ORDER BY n.id), '[]')
    FROM runnables n JOIN version_sources v ON v.runnable_id = n.id
    WHERE n.task_id = ${taskId} AND n.status = 'registered')`;

/** Each version's sources by its key. A version's groups include those of its stages. */
export async function loadSources(db: Tx, heads: SourcesHead[]): Promise<Map<string, Sources>> {
  const where = { runnableId: { in: heads.map(({ id }) => id) } };
  const rows = heads.length ? await db.orm.versionSources.findMany({ where }) : [];
  const groupsOf = (key: string): string[] => {
    const head = heads.find((it) => it.key === key);
    const own = rows.find(({ runnableId }) => runnableId === head?.id)?.groups ?? [];
    return own.concat(head?.stages.flatMap((stage) => groupsOf(stage.key)) ?? []);
  };
  return new Map(
    heads.map(({ key, readNothingElse, stages }) => [
      key,
      {
        groups: new Set(groupsOf(key)),
        readNothingElse,
        stages: stages.map((stage) => ({ ...stage, registeredAt: new Date(stage.registeredAt) })),
      },
    ]),
  );
}
