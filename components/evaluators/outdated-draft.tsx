"use client";

import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useRubrics } from "@/lib/queries/evaluation";
import { useCan } from "@/lib/queries/me";
import { outdatedRubric } from "@/lib/rules/runner/outdated-rubric";
import type { RunnableView } from "@/lib/schemas/runnable";
import type { Subject } from "./methods/subject";

/** Why a draft can no longer be tried or registered, if its rubric has moved on. */
export function useOutdated(task: string, runnable: RunnableView | undefined) {
  const rubrics = useRubrics(task).data?.rubrics ?? [];
  return runnable?.status === "draft" ? outdatedRubric(runnable, rubrics) : null;
}

export function OutdatedNotice({ task, runnable, reason }: Subject & { reason: string }) {
  const href = withQuery(taskPath(task.task, "evaluators", "new"), { from: runnable.id });
  return (
    <Notice
      tone="warn"
      title="Its rubric has changed, so it cannot be tried or registered"
      action={useCan()("evaluators.run") && <ButtonLink href={href}>Move it to the new rubric</ButtonLink>}
    >
      {reason}
    </Notice>
  );
}
