"use client";

import { RotateCw } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { QueryView } from "@/components/ui/query-view";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { TrainingState } from "@/lib/schemas/training";
import { paramsOf, type Subject } from "../methods/subject";
import { CascadeCards } from "./cascade-cards";
import { ClassifierCards } from "./classifier-cards";

/** A classifier's or a cascade's training: its progress, then why it failed or what it found. */
export function TrainingCards({
  training: { status, progress, problem },
  ...subject
}: Subject & { training: TrainingState }) {
  const params = paramsOf(subject);
  const query = useApiQuery("GET /tasks/{task}/runnables/{id}/training", params);
  const cancel = useApiMutation(() => api("DELETE /tasks/{task}/runnables/{id}/training", params), {
    toastError: true,
  });
  const again = useApiMutation(() => api("POST /tasks/{task}/runnables/{id}/training", params), { toastError: true });
  const may = useCan()("evaluators.run") && subject.runnable.status === "draft";
  if (status === "running") {
    const stop = (
      <Button pending={cancel.isPending} onClick={() => cancel.mutate()}>
        Cancel training
      </Button>
    );
    return (
      <Card title="Training" description="You can leave this page: it goes on without you." actions={may && stop}>
        <Progress label="Training" value={progress || null} />
      </Card>
    );
  }
  if (status === "failed") {
    const retry = (
      <Button icon={RotateCw} pending={again.isPending} onClick={() => again.mutate()}>
        Train again
      </Button>
    );
    return (
      <Notice role="alert" tone="warn" title="There is nothing to register" action={may && retry}>
        {problem}
      </Notice>
    );
  }
  return (
    <QueryView query={query}>
      {({ report, ...view }) =>
        report?.kind === "cascade" ? (
          <CascadeCards {...subject} {...view} report={report} />
        ) : (
          report && <ClassifierCards {...subject} {...view} report={report} />
        )
      }
    </QueryView>
  );
}
