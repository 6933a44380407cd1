import { isSameChange } from "@/lib/rules/governance/approved-change";
import { whyStale } from "@/lib/rules/governance/staleness";
import type { Grounds } from "@/lib/schemas/motion-evidence";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { loadEvidence } from "./life-cycle";

/** The id of a motion that can still be voted on and would make the same change, however each was worded. */
export async function findOpenTwin(db: Tx, task: Task, grounds: Grounds): Promise<number | null> {
  const open = await db.orm.motion.findMany({
    where: { taskId: task.id, status: "open", kind: grounds.facts.kind },
    omit: { citedLabels: true },
    orderBy: { id: "asc" },
  });
  for (const motion of open.filter((it) => !whyStale(it, task.state))) {
    if (isSameChange(grounds, await loadEvidence(db, motion.evidenceSha256))) return motion.id;
  }
  return null;
}
