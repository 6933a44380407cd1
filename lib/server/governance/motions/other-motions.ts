import { isSameChange } from "@/lib/rules/governance/approved-change";
import { stateAfter } from "@/lib/rules/governance/briefing";
import { whyStale } from "@/lib/rules/governance/staleness";
import { inPlainWords } from "@/lib/rules/plain-names";
import type { Grounds } from "@/lib/schemas/motion-evidence";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { loadEvidence, unclosedMotions } from "./life-cycle";

const openMotions = async (db: Tx, task: Task) =>
  (await unclosedMotions(db, task)).filter((it) => !whyStale(it, task.state));

/** The id of an open motion that would make the same change, however each was worded. */
export async function findOpenTwin(db: Tx, task: Task, grounds: Grounds): Promise<number | null> {
  for (const { id, kind, evidenceSha256 } of await openMotions(db, task)) {
    if (kind === grounds.facts.kind && isSameChange(grounds, await loadEvidence(db, evidenceSha256))) return id;
  }
  return null;
}

/** The other open motions that approving this one would make stale. */
export async function findRivals(db: Tx, task: Task, id: number, grounds: Grounds) {
  const after = stateAfter(grounds);
  // A rubric's entry is made only as it is saved, so `after` does not have it.
  const areRubrics = (kind: string) => kind === "rubric" && grounds.facts.kind === "rubric";
  return (await openMotions(db, task))
    .filter((it) => it.id !== id && (whyStale(it, after) || areRubrics(it.kind)))
    .map((it) => ({ id: it.id, summary: inPlainWords(it.summary) }));
}
