import type pg from "pg";
import PgBoss from "pg-boss";

/** The queue of every job that is not on a schedule. */
export const JOB_QUEUE = "jobs";

/** SQL for a job's group: its name, and the outside service that it waits on, if any. */
export const JOB_GROUP = `((data->>'name') || ' ' || coalesce(data#>>'{data,target}', ''))`;

/** Creates or upgrades pg-boss's own tables, so that a job can be queued inside any later transaction. */
export async function installJobQueue(client: pg.ClientBase): Promise<void> {
  const boss = new PgBoss({
    db: { executeSql: (text, values) => client.query(text, values) },
    supervise: false,
    schedule: false,
  });
  await boss.start();
  // "short" keeps one waiting job for each singleton key.
  await boss.createQueue(JOB_QUEUE, { name: JOB_QUEUE, policy: "short" });
  // Asked first, since even CREATE INDEX IF NOT EXISTS would lock the queue against the processes that are running.
  const { rows } = await client.query<{ partition: string }>(
    "SELECT partition_name AS partition FROM pgboss.queue WHERE name = $1 AND to_regclass('pgboss.waiting_jobs') IS NULL",
    [JOB_QUEUE],
  );
  for (const { partition } of rows) {
    await client.query(
      `CREATE INDEX waiting_jobs ON pgboss.${partition} (${JOB_GROUP}, start_after) WHERE state < 'active'`,
    );
  }
}
