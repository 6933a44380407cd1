"use client";

import type { Subject } from "@/components/evaluators/methods/subject";
import { useOutdated } from "@/components/evaluators/outdated-draft";
import { ImproveCard } from "./improve-card";
import { WorkbenchCard } from "./workbench-card";

/** The cards in which an LLM judge's prompt is worked on. */
export function JudgeCards(subject: Subject) {
  const { id, method, status, paused, run } = subject.runnable;
  const outdated = useOutdated(subject.task.task, subject.runnable);
  if (method.kind !== "judge") return null;
  const offered = status === "draft" && !outdated && !paused && run?.status !== "running";
  return (
    <>
      <WorkbenchCard key={id} {...subject} method={method} />
      <ImproveCard {...subject} method={method} offered={offered} />
    </>
  );
}
