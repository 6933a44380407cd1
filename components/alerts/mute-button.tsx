"use client";

import { Bell, BellOff } from "lucide-react";
import { Button, type ButtonProps } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Time } from "@/components/ui/time";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { useMutes } from "@/lib/queries/monitoring";
import { useTask } from "@/lib/queries/task";
import { isMutable } from "@/lib/rules/evaluators";
import type { Mute } from "@/lib/schemas/alert";

type Look = Pick<ButtonProps, "size" | "variant">;
type Judge = { task: string; evaluator: string };

/** Who muted a judge and when, with the way back for an owner. */
export function MutedBy({ mute: { task, evaluator, by, at }, ...look }: { mute: Mute } & Look) {
  const can = useCan();
  const unmute = useApiMutation(
    async () => {
      await api("DELETE /tasks/{task}/evaluators/{key}/mute", { task, key: evaluator });
      await api("POST /tasks/{task}/monitor", { task });
    },
    { toastError: true, success: `${evaluatorName(evaluator)} can alert again.` },
  );
  return (
    <span className="inline-flex max-w-full flex-wrap items-center gap-x-3 gap-y-1">
      <span className="text-muted min-w-0 text-xs wrap-anywhere">
        <BellOff aria-hidden className="mr-1 inline size-3.5 align-text-bottom" />
        Muted by {by} <Time value={at} />
      </span>
      {can("alerts.manage") && (
        <Button {...look} icon={Bell} pending={unmute.isPending} onClick={() => unmute.mutate()}>
          Unmute
        </Button>
      )}
    </span>
  );
}

export function MuteDialog({ task, evaluator, ...look }: Judge & Look) {
  const name = evaluatorName(evaluator);
  return (
    <ConfirmDialog
      trigger={
        <Button {...look} icon={BellOff}>
          Mute
        </Button>
      }
      title={`Mute ${name}?`}
      description="Its alerts close for everyone, and no new ones open. It is still measured. The mute ends when an owner unmutes it, or by itself if the judge is given authority to block cases."
      confirm="Mute its alerts"
      onConfirm={() => api("PUT /tasks/{task}/evaluators/{key}/mute", { task, key: evaluator })}
      success={`${name} is muted.`}
    />
  );
}

/** For a judge's page. Everyone sees a mute, and an owner can set or end it. A blocking judge gets nothing. */
export function MuteButton({ task, evaluator }: Judge) {
  const can = useCan();
  const mutes = useMutes(task).data?.mutes;
  const judge = useTask(task).data?.evaluators.find(({ key }) => key === evaluator);
  const mute = mutes?.find((it) => it.evaluator === evaluator);
  if (mute) return <MutedBy mute={mute} />;
  return mutes && judge && isMutable(judge) && can("alerts.manage") && <MuteDialog task={task} evaluator={evaluator} />;
}
