"use client";

import { ArrowRight, Bug } from "lucide-react";
import { Button, ButtonLink } from "@/components/ui/button";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { CaseDetail } from "@/lib/schemas/case";
import { reportHref } from "./links";

/** Shown on a case that an exact check or people have failed. A judge's fail alone may be a false alarm. */
export function RegressionButton({ task, item }: { task: string; item: CaseDetail }) {
  const add = useApiMutation(() => api("POST /tasks/{task}/regressions", { task, case: item.id }), {
    toastError: true,
    success: ({ suite, scenario }) => `Every later worker must pass ${scenario}, in the suite “${suite}”`,
  });
  const exact = item.verdicts.filter(({ identity }) => identity.technique === "deterministic");
  const failed = [...exact, ...(item.gold ?? [])].some(({ verdict }) => verdict === "fail");
  if (!useCan()("tasks.edit") || !failed) return null;
  return add.isSuccess ? (
    <ButtonLink size="sm" icon={ArrowRight} href={reportHref(task, add.data.suite)}>
      See its suite
    </ButtonLink>
  ) : (
    <Button size="sm" icon={Bug} pending={add.isPending} onClick={() => add.mutate()}>
      Make it a regression scenario
    </Button>
  );
}
