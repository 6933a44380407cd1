"use client";

import { Eye, Play } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Skeleton } from "@/components/ui/query-view";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { formatDuration, formatMoney } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { PromptEdit } from "./use-prompt-edit";

type Props = { edit: PromptEdit; caseId: string };
type Tried = ReturnType<PromptEdit["onCase"]>;

function SentPromptDialog({ edit, caseId }: Props) {
  const preview = useApiMutation((tried: Tried) => api("POST /tasks/{task}/prompt/preview", tried), {
    invalidate: false,
  });
  const messages = preview.data && { "System message": preview.data.system, "User message": preview.data.user };
  return (
    <Dialog
      title="The prompt as sent"
      description={`The two messages that the model gets for case ${caseId}.`}
      size="xl"
      onOpenChange={(open) => open && preview.mutate(edit.onCase(caseId))}
      trigger={
        <Button size="sm" icon={Eye} disabled={!caseId}>
          As sent
        </Button>
      }
    >
      <div className="space-y-3 [&_pre]:wrap-anywhere [&_pre]:whitespace-pre-wrap">
        <ErrorNotice error={preview.error} />
        {preview.isPending && <Skeleton />}
        {Object.entries(messages ?? {}).map(([label, text]) => (
          <div key={label} className="space-y-1">
            <h3 className="text-muted text-xs font-medium">{label}</h3>
            <CodeBlock label={label}>{text}</CodeBlock>
          </div>
        ))}
      </div>
    </Dialog>
  );
}

/** Puts one case to the prompt as it stands in the editor. `children` are more buttons for the same row. */
export function TryCase({ edit, caseId, children }: Props & { children?: ReactNode }) {
  const { data, error, variables, isPending, mutate } = useApiMutation(
    (tried: Tried) => api("POST /tasks/{task}/prompt/try", tried),
    { invalidate: false },
  );
  const isThisCase = variables?.case === caseId;
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap gap-2">
        <Button
          size="sm"
          icon={Play}
          disabled={!caseId}
          pending={isPending}
          onClick={() => mutate(edit.onCase(caseId))}
        >
          Try this case
        </Button>
        <SentPromptDialog edit={edit} caseId={caseId} />
        {children}
      </div>
      {isThisCase && <ErrorNotice error={error} />}
      {isThisCase && data && (
        <div role="status" className="bg-subtle/60 space-y-1 rounded-lg border px-3 py-2 wrap-anywhere">
          <p className="text-muted flex flex-wrap items-center gap-1.5 text-xs">
            {variables.method === edit.method ? "This prompt says" : "Before your last change, it said"}
            <VerdictBadge verdict={data.verdict} />
            in {formatDuration(data.latencyMs)}, for {formatMoney(data.costUsd)}
          </p>
          <p>{data.reason}</p>
        </div>
      )}
    </div>
  );
}
