import { evaluatorName } from "@/lib/common/evaluator-name";
import { invalid } from "@/lib/common/problem";
import type { CheckPreview } from "@/lib/schemas/runnable";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { findRunnable } from "./find-runnable";
import { handlerOf } from "./methods";
import { readSubjects } from "./read-subjects";

const CASES_TRIED = 50;

/** What an exact check makes of the newest cases. Nothing is stored. */
export const previewCheck = taskOperation("read", async (context, { id }: { id: string }): Promise<CheckPreview> => {
  const { db, task } = context;
  const { key, method } = await findRunnable(db, task, id);
  const check = handlerOf(method).preview?.(method);
  if (!check) throw invalid("not_a_check", `${evaluatorName(key)} is a judge. Try it on gold instead.`);
  const cases = await db.orm.case.findMany({
    where: { taskId: task.id, id: { notIn: [...(await visibilityOf(context)).held] } },
    orderBy: { id: "desc" },
    take: CASES_TRIED,
    select: { id: true, externalId: true },
  });
  const subjects = await readSubjects(
    db,
    cases.map((it) => it.id),
  );
  const results = cases.flatMap((it) => {
    const subject = subjects.get(it.id);
    if (!subject) return [];
    const { verdict, reason = null } = check(subject);
    return { id: it.externalId, verdict, reason };
  });
  return { tried: results.length, notPassed: results.filter(({ verdict }) => verdict !== "pass") };
});
