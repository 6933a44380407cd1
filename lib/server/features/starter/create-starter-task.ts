import { forbidden, quote } from "@/lib/common/problem";
import { refuseIfStale } from "@/lib/common/stale-version";
import { advisoryEvaluator, goldEvaluator, starterDeclaration } from "@/lib/rules/declarations";
import { reaches } from "@/lib/rules/permissions";
import { declarationSchema } from "@/lib/schemas/declaration";
import { parseInput } from "@/lib/schemas/faults";
import type { StarterTask } from "@/lib/schemas/starter-task";
import { operation } from "@/lib/server/core/access/operation";
import { writePolicy } from "@/lib/server/core/declarations/change-policy";
import { writeDeclaration } from "@/lib/server/core/declarations/declare-task";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { writeRubric } from "@/lib/server/evidence/rubrics/save-rubric";
import { lockLedger } from "@/lib/server/platform/db/locks";

/** Makes a task at hitl with its bars and its rubric, all or nothing. */
export const createStarterTask = operation("tasks.edit", async (context, given: StarterTask) => {
  const { name, property, description, judge: version, bars = {} } = given;
  if (!reaches(context.actor, name)) throw forbidden(`You are limited to tasks other than ${quote(name)}.`);
  const judges = version ? [advisoryEvaluator({ property, technique: "llm_judge", version })] : [];
  const starter = starterDeclaration(name, property, judges);
  const declaration = parseInput(declarationSchema, { ...starter, description: description ?? starter.description });
  const criteria = given.criteria.map((text, at) => ({ id: `c${at + 1}`, text, required: true }));
  const { ref } = goldEvaluator(property, "blocking").evaluation_basis;

  return context.db.transaction(async (tx) => {
    await lockLedger(tx);
    refuseIfStale(`The task ${name}`, 0, (await loadTask(tx, name))?.state.latestVersion ?? 0);
    const declared = await writeDeclaration(tx, context, declaration);
    const task = (await loadTask(tx, name))!;
    await writePolicy(tx, context, task, bars);
    if (criteria.length) await writeRubric(tx, context, task, { ref, criteria });
    return declared;
  });
});
