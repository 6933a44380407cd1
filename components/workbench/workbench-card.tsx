"use client";

import clsx from "clsx";
import { paramsOf, type Subject } from "@/components/evaluators/methods/subject";
import { mistakesIn } from "@/components/evaluators/wording";
import { Card } from "@/components/ui/card";
import { QueryView } from "@/components/ui/query-view";
import { formatCount, formatDuration, formatMoney, plural } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { JudgeMethod } from "@/lib/schemas/method";
import type { Trial } from "@/lib/schemas/workbench";
import { MistakeList } from "./mistake-list";
import { PromptEditor } from "./prompt-editor";
import { usePromptEdit } from "./use-prompt-edit";

function summary(trial: Trial) {
  const { judged, costUsd, latencyMs } = trial;
  const right = `It gets ${formatCount(judged - mistakesIn(trial))} of ${plural(judged, "labelled case")} right.`;
  return costUsd === null
    ? right
    : `${right} A case costs ${formatMoney(costUsd)} and takes ${formatDuration(latencyMs)}.`;
}

/** An LLM judge's prompt, beside the cases that it gets wrong. */
export function WorkbenchCard({ method, ...subject }: Subject & { method: JudgeMethod }) {
  const query = useApiQuery("GET /tasks/{task}/runnables/{id}/trial", paramsOf(subject));
  const ownEdit = usePromptEdit(subject, method);
  const edit = useCan()("evaluators.run") ? ownEdit : undefined;
  return (
    <Card title="Workbench" description={!!query.data?.judged && summary(query.data)}>
      <div className={clsx("grid items-start gap-6", edit && "lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]")}>
        {edit && <PromptEditor {...subject} edit={edit} />}
        <QueryView query={query}>
          {(trial) =>
            mistakesIn(trial) ? (
              <MistakeList {...subject} trial={trial} edit={edit} />
            ) : (
              <p className="text-muted rounded-lg border border-dashed p-6 text-center">
                {trial.judged
                  ? "It makes no mistake on these labels. Only labels that it was not tuned on can show how good it is."
                  : "Once it has been tried on labelled cases, the cases that it gets wrong show here."}
              </p>
            )
          }
        </QueryView>
      </div>
    </Card>
  );
}
