import type { Person } from "@/lib/rules/permissions";
import { findTask } from "@/lib/server/core/tasks/find-task";
import { writeLabels, type NewLabel } from "@/lib/server/evidence/gold/write-labels";
import type { Stage } from "./stage";

/** How often the second reviewer of a case differs from the first. */
const DIFFERS = 0.04;

/** The simulated reviewers work through a task's queue in its order, leaving the last `leave` cases. */
export async function labelQueue(
  { as, cast, random, faults }: Stage,
  name: string,
  property: string,
  leave = 0,
  criteriaOf?: (id: string) => NewLabel["criteria"],
) {
  const context = as(cast.owner);
  const task = await findTask(context, name);
  const items = await context.db.query<{ caseId: number; id: string; needed: number }[]>`
    SELECT q.case_id AS "caseId", c.external_id AS id, q.needed FROM queue_items q JOIN cases c ON c.id = q.case_id
    WHERE q.task_id = ${task.id} AND q.property = ${property} AND q.open AND NOT q.follow_up
      AND (q.sample_id IS NOT NULL OR q.handpicked) ORDER BY q.place`;
  const labels = items.slice(0, items.length - leave).flatMap(({ caseId, id, needed }) => {
    const fault = faults.get(id);
    const label = (person: Person, fails: boolean): NewLabel => ({
      caseId,
      userId: person.id,
      rater: `user:${person.id}`,
      sighted: false,
      verdict: fails ? "fail" : "pass",
      reason: fails ? (fault?.why ?? "The tone is too cold.") : fault && "It reads as helpful enough.",
      criteria: criteriaOf?.(id),
      tags: fails ? [fault?.tag ?? "tone"] : [],
    });
    const confirmation = fault ? [{ ...label(cast.secondReviewer, true), followUp: true }] : [];
    const second = needed > 1 ? [label(cast.secondReviewer, random() < DIFFERS ? !fault : !!fault)] : confirmation;
    return [label(cast.firstReviewer, !!fault), ...second];
  });
  await context.db.transaction((tx) => writeLabels(tx, task, property, labels, context.now));
}
