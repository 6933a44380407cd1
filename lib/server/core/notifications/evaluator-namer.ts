import { groupBy } from "@/lib/common/collections";
import { withEvaluatorNames } from "@/lib/common/with-evaluator-names";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

/** Turns keys into names in a text about one of these tasks. A stored text, such as a motion's summary, may hold keys. */
export async function evaluatorNamer(db: Tx, tasks: string[]) {
  const rows = await db.query<{ task: string; key: string }[]>`
    SELECT t.name AS task, e.key FROM evaluators e JOIN tasks t ON t.id = e.task_id WHERE t.name = ANY(${arrayOf(tasks, "text")})`;
  const byTask = groupBy(rows, ({ task }) => task);
  return (task: string, text: string) => withEvaluatorNames(text, byTask.get(task)?.map(({ key }) => key) ?? []);
}
