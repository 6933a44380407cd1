import { reaches } from "@/lib/rules/permissions";
import type { Context } from "@/lib/server/core/access/operation";
import { findTask } from "@/lib/server/core/tasks/find-task";
import { findRow } from "@/lib/server/platform/db/row-page";

/** The motion that a path names, with its task. One of a task beyond the actor's reach is not found. */
export async function findMotion(context: Context, id: string) {
  const motion = await findRow("motion", id, async (wanted) => {
    const row = await context.db.orm.motion.findUnique({
      where: { id: wanted },
      omit: { citedLabels: true },
      include: { task: { select: { name: true } } },
    });
    return row && reaches(context.actor, row.task.name) ? row : null;
  });
  return { motion, task: await findTask(context, motion.task.name) };
}
