"use client";

import { Fold } from "@/components/governance/fold";
import { DebtCard } from "@/components/releases/debt-card";
import { LadderCard } from "@/components/releases/ladder-card";
import { SuitesCard } from "@/components/releases/suites-card";
import { Notice } from "@/components/ui/notice";
import { QueryView } from "@/components/ui/query-view";
import { useSuites } from "@/lib/queries/evaluation";
import { useApiQuery } from "@/lib/queries/hooks";
import { useTaskName } from "@/lib/queries/task";

export default function ReleasesPage() {
  const task = useTaskName();
  const ladder = useApiQuery("GET /tasks/{task}/ladder", { task });
  return (
    <QueryView query={useSuites(task)}>
      {({ suites, debt }) => (
        <>
          <SuitesCard task={task} suites={suites} />
          {ladder.data?.warnings.map(({ message }) => (
            <Notice key={message} tone="warn">
              {message}
            </Notice>
          ))}
          {suites.length > 0 && <DebtCard task={task} debt={debt} />}
          <Fold title="Details" hint="Which kinds of check this task has, and what each leaves open">
            <QueryView query={ladder}>{(data) => <LadderCard task={task} ladder={data} />}</QueryView>
          </Fold>
        </>
      )}
    </QueryView>
  );
}
