import { LIMITS } from "@/lib/common/limits";
import { invalid, quote } from "@/lib/common/problem";
import { refuseIfChanged } from "@/lib/common/stale-version";
import type { Was } from "@/lib/schemas/common";
import type { ClassReviewers } from "@/lib/schemas/review";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { raterNames } from "@/lib/server/evidence/gold/rater-names";
import { mayReview, raterOf } from "@/lib/server/evidence/gold/readers";
import { Prisma } from "@/lib/server/platform/db";

async function classReviewers({ db, task }: TaskContext): Promise<ClassReviewers> {
  const nameOf = await raterNames(db);
  const people = await db.query<{ id: string }[]>`
    SELECT u.id FROM users u WHERE ${mayReview(Prisma.sql`${task.name}`)} ORDER BY u.name, u.id`;
  const reviewers = people.map(({ id }) => ({ id, name: nameOf(raterOf(id)) }));
  const rows = await db.orm.classReviewer.findMany({
    where: { taskId: task.id, userId: { in: reviewers.map((it) => it.id) } },
    orderBy: { userId: "asc" },
  });
  // Only a task from before the limit has more.
  const seen = await db.query<{ class: string }[]>`
    SELECT class FROM case_days WHERE task_id = ${task.id} AND class <> ''
    GROUP BY class ORDER BY sum(cases) DESC, class LIMIT ${LIMITS.classesPerTask}`;
  const classes = [...new Set([...seen, ...rows].map((it) => it.class))].sort();
  const assigned = (name: string) => rows.filter((row) => row.class === name).map(({ userId }) => userId);
  return { reviewers, classes: classes.map((name) => ({ class: name, reviewers: assigned(name) })) };
}

export const getClassReviewers = taskOperation("samples.draw", classReviewers);

export const assignClass = taskOperation(
  "samples.draw",
  async (context, input: Was & { class: string; reviewers: string[] }) => {
    const { db, task } = context;
    const { reviewers, classes } = await classReviewers(context);
    const assigned = classes.find((it) => it.class === input.class)?.reviewers ?? [];
    refuseIfChanged(`The class ${input.class}`, input.was, { reviewers: assigned });
    const stranger = input.reviewers.find((id) => !reviewers.some((it) => it.id === id));
    if (stranger) throw invalid("not_a_reviewer", `${quote(stranger)} is not the id of a reviewer of ${task.name}.`);
    const where = { taskId: task.id, class: input.class };
    await db.transaction(async (tx) => {
      await tx.orm.classReviewer.deleteMany({ where });
      const data = input.reviewers.map((userId) => ({ ...where, userId }));
      await tx.orm.classReviewer.createMany({ data, skipDuplicates: true });
    });
    return classReviewers(context);
  },
);
