import { toHex } from "@/lib/common/digest";
import { humanEvaluator } from "@/lib/rules/evaluators";
import { contradictedAt, nextAction, NO_ATTEMPTS, type Decision } from "@/lib/rules/next-action";
import type { NextAction } from "@/lib/schemas/next-action";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { subjectKeyOf, subjectTallies } from "./subject-tallies";

/** The next action of each declared evaluator, by key, on a case. Cases with equal input and output share it. */
export async function nextActions(db: Tx, task: Task, subject: { subjectDigest: Uint8Array | string }) {
  const digest = typeof subject.subjectDigest === "string" ? subject.subjectDigest : toHex(subject.subjectDigest);
  const { tallies, isCached } = await subjectTallies(db, task.id, digest);
  const actions = new Map<string, NextAction>();
  for (const { id, key, property } of task.evaluators) {
    const tally = tallies[id] ?? NO_ATTEMPTS;
    const since = contradictedAt(tally);
    const decision = since === null ? null : await latestDecision(db, task, { digest, isCached, property, since });
    actions.set(key, nextAction(tally, task.state.policy.maxAttempts, decision));
  }
  return actions;
}

type Wanted = { digest: string; isCached: boolean; property: string; since: number };

/** Where people do not label the evaluator's own property, their verdict on any property of the case decides. */
async function latestDecision(db: Tx, task: Task, { digest, isCached, property, since }: Wanted) {
  const labelled = humanEvaluator(task.state.declaration, property) !== undefined;
  const settled = Prisma.sql`task_id = ${task.id} AND state IN ('pass', 'fail') AND settled_at >= ${new Date(since)}
    ${labelled ? Prisma.sql`AND property = ${property}` : Prisma.empty}`;
  // Start from the smaller side: the subject's few cases or, if it has so many that its tally is cached, the task's
  // gold.
  const pairs = isCached
    ? Prisma.sql`(SELECT * FROM working_gold WHERE ${settled} ORDER BY settled_at DESC, state OFFSET 0) g,
        LATERAL (SELECT * FROM cases WHERE id = g.case_id OFFSET 0) c`
    : Prisma.sql`(SELECT * FROM cases WHERE subject_key = ${subjectKeyOf(digest)} OFFSET 0) c,
        LATERAL (SELECT * FROM working_gold WHERE case_id = c.id AND ${settled} OFFSET 0) g`;
  const [latest] = await db.query<{ verdict: Decision["verdict"]; at: Date }[]>`
    SELECT g.state AS verdict, g.settled_at AS at FROM ${pairs}
    WHERE c.subject_digest = decode(${digest}, 'hex') ORDER BY g.settled_at DESC, g.state LIMIT 1`;
  return latest && { verdict: latest.verdict, at: latest.at.getTime() };
}
