"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/common/format";
import { addDays } from "@/lib/common/time";
import { setRetention } from "@/lib/queries/erasure";
import type { Retention } from "@/lib/schemas/erasure";
import { StoppedJudges } from "./stopped-judges";

const onOrNow = (time: Date) => (time > new Date() ? `on ${time.toISOString().slice(0, 10)}` : "now");

export function RetentionDialog({ task, days: current }: Retention) {
  const [typed, setTyped] = useState("");
  const [was, setWas] = useState({ days: current });
  const days = typed === "" ? null : Number(typed);
  const shortens = days !== null && days < (current ?? Infinity);
  return (
    <ConfirmDialog
      title={`How long ${task} keeps text`}
      trigger={<Button size="sm">Change limit</Button>}
      onOpenChange={() => {
        setTyped(String(current ?? ""));
        setWas({ days: current });
      }}
      confirm={shortens ? "Save and erase older text" : "Save"}
      danger={shortens}
      reason
      onConfirm={(reason) => setRetention(task, { days, reason, was })}
      success="The limit is saved."
    >
      <Field label="Days after a case arrives" hint="Leave it empty to keep text for ever." optional>
        <Input type="number" min={1} max={36_500} value={typed} onChange={(event) => setTyped(event.target.value)} />
      </Field>
      {shortens && (
        <Notice tone="warn" title="This cannot be undone">
          The text of cases that arrived more than {plural(days, "day")} ago is erased now, and from then on every hour.
          No one can label a case that has no text.
        </Notice>
      )}
      {days !== null && days >= 1 && days <= 36_500 && (
        <StoppedJudges task={task} when={({ receivedAt }) => onOrNow(addDays(new Date(receivedAt), days))} />
      )}
    </ConfirmDialog>
  );
}
