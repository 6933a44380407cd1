import { compileCheck } from "@/lib/rules/runner/exact-check";
import type { Judgement, Subject } from "@/lib/rules/runner/judgement";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Db } from "@/lib/server/platform/db";
import type { Runnable } from "./find-runnable";
import { openJudge } from "./llm-judge";
import type { Shift } from "./shift";

/** A runnable's method, ready to use. */
export type Evaluation = {
  /** How many cases to hand it at a time. */
  batch: number;
  /** Null if the shift ended before the case was judged. */
  judge: (subject: Subject) => Promise<Judgement | null>;
};

/** It throws a problem if the runnable cannot run as things stand. */
export async function openEvaluation(db: Db, task: Task, runnable: Runnable, shift: Shift): Promise<Evaluation> {
  if (runnable.method.kind === "judge") return openJudge(db, task, runnable, runnable.method, shift);
  const check = compileCheck(runnable.method);
  return { batch: 1_000, judge: async (subject) => ({ ...check(subject), costUsd: 0 }) };
}
