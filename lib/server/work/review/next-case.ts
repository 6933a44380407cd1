import { kindToServe, RECENT_CASES, type QueueKind } from "@/lib/rules/review";
import type { Assignment, NextCase } from "@/lib/schemas/review";
import { operation, type Context } from "@/lib/server/core/access/operation";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { pipeline, PREPARED, Prisma, type Tx } from "@/lib/server/platform/db";
import { lockFirstFreeCase, reviewerLock } from "@/lib/server/platform/db/locks";
import { noteLiveTraffic } from "@/lib/server/platform/db/priority";
import { sum } from "@/lib/stats";
import { assignedCaseOf } from "./assigned-case";
import { leaseFrom, lockAssignment, selectAssignments, saveAssignment, type AssignmentRow } from "./assignments";
import { renewLease } from "./leases";
import { countQueues, firstInQueue, selectOpenProperties, tasksToReview, type Candidate } from "./queue";
import { inForceFor } from "./seen-rubrics";

/** The case that the person already holds or, if there is none, the next in their queue. */
export const leaseNextCase = operation("review.label", async (context, input: NextCase): Promise<Assignment | null> => {
  noteLiveTraffic();
  const { db } = context;
  const tasks = await tasksToReview(context, input.task);
  let lease: AssignmentRow | "lost" | null;
  do lease = await db.transaction((tx) => tryToLease(tx, context, tasks, input.besides ?? []));
  while (lease === "lost");
  if (!lease) return null;
  const [assigned, counts] = await Promise.all([
    assignedCaseOf(db, taskOf(tasks, lease), lease),
    input.count === false ? undefined : countQueues(db, context, tasks),
  ]);
  const remaining =
    counts &&
    Math.max(
      1,
      sum(counts, ({ available }) => available),
    );
  return { ...assigned, expiresAt: lease.expiresAt.toISOString(), remaining };
});

const taskOf = (tasks: Task[], { taskId }: { taskId: number }) => tasks.find(({ id }) => id === taskId)!;

/** "lost" means that the case went to someone else first. Each try locks one case, so no two can deadlock. */
async function tryToLease(tx: Tx, context: Context, tasks: Task[], besides: number[]) {
  const { actor, now } = context;
  const own = (where: Prisma.Sql) => selectAssignments(Prisma.sql`user_id = ${actor.id} AND ${where}`);
  const [, holding] = await pipeline(tx, [reviewerLock(actor.id), own(Prisma.sql`state = 'held'`)]);
  const leased = holding.filter((it) => taskOf(tasks, it));
  const held = leased.find(({ id }) => !besides.includes(id));
  if (held) return resume(tx, context, taskOf(tasks, held), held);

  const except = leased.map(({ caseId }) => caseId);
  const candidates = await prioritise(tx, actor.id, await firstInQueue(tx, context, tasks, except));
  if (!candidates.length) return null;
  const locked = await lockFirstFreeCase(
    tx,
    candidates.map(({ caseId }) => caseId),
  );
  const chosen = candidates.find(({ caseId }) => caseId === locked)!;
  const [properties, [earlier]] = await pipeline(tx, [
    selectOpenProperties(context, taskOf(tasks, chosen), locked),
    // A label for an earlier lease may still be on its way, so that assignment is reused.
    own(Prisma.sql`case_id = ${locked} AND state <> 'labelled'`),
  ]);
  if (!properties.length) return "lost";
  const assigned = earlier ?? { userId: actor.id, labelIds: [], labelledAt: null, lastAnswer: null };
  const rubrics = properties.map((property) => inForceFor(taskOf(tasks, chosen), property));
  return saveAssignment(tx, { ...assigned, rubrics, ...chosen, ...leaseFrom(now), properties });
}

async function resume(tx: Tx, context: Context, task: Task, held: AssignmentRow) {
  const assignment = await lockAssignment(tx, held);
  if (assignment.state !== "held") return "lost";
  const rubrics = assignment.properties.map((property) => inForceFor(task, property));
  const renewed = await renewLease(tx, context, task, { ...assignment, rubrics });
  if (!renewed) await saveAssignment(tx, { ...assignment, state: "released" });
  return renewed ?? "lost";
}

const kindOf = ({ urgent, followUp }: Pick<Candidate, "urgent" | "followUp">): QueueKind =>
  urgent ? "hold" : followUp ? "follow-up" : "other";

/** The candidates of the kind whose turn it is. */
async function prioritise(tx: Tx, userId: string, candidates: Candidate[]) {
  const kinds = new Set(candidates.map(kindOf));
  if (kinds.size < 2) return candidates;
  const latest = await tx.query<Candidate[]>`${PREPARED} SELECT urgent, follow_up AS "followUp" FROM assignments
    WHERE user_id = ${userId} ORDER BY id DESC LIMIT ${RECENT_CASES}`;
  const kind = kindToServe(kinds, latest.map(kindOf), Math.random());
  return candidates.filter((it) => kindOf(it) === kind);
}
