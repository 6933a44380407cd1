import { addDays } from "@/lib/common/time";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";
import { queueImport } from "./run-import";
import { deleteUpload } from "./upload";

/** Queues a running import that has no job, as after a restore, and deletes uploads whose process died. */
export const sweepImports = defineJob({
  name: "sweep-imports",
  lane: "upkeep",
  payload: noPayload,
  cron: "*/5 * * * *",
  async run({ db, now }) {
    const withoutJob = await db.query<{ id: string }[]>`
      SELECT id FROM imports i WHERE status = 'running' AND NOT EXISTS (
        SELECT FROM pgboss.job j WHERE j.state <= 'active' AND j.data #>> '{data,id}' = i.id)`;
    for (const { id } of withoutJob) await queueImport(db, id);
    const abandoned = await db.query<{ id: string }[]>`
      SELECT DISTINCT p.upload_id AS id FROM upload_parts p LEFT JOIN imports i ON i.id = p.upload_id
      WHERE i.status <> 'running' OR (i.id IS NULL AND p.created_at < ${addDays(now, -1)})`;
    for (const { id } of abandoned) await deleteUpload(db, id);
  },
});
