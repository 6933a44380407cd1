"use client";

import { Replace } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { ProposeDialog } from "../propose-dialog";

interface SwapDialogProps {
  task: string;
  scope: string | null;
  /** The named workers whose cases the task holds. */
  workers: string[];
  /** Undefined while no worker is approved. Null is the unnamed one. */
  approved: string | null | undefined;
}

export function SwapDialog({ task, scope, workers, approved }: SwapDialogProps) {
  const others = [...workers, null].filter((it) => it !== approved);
  const [chosen, choose] = useState<string | null>();
  const worker = chosen !== undefined && others.includes(chosen) ? chosen : others[0];
  if (worker === undefined) return null;
  return (
    <ProposeDialog
      task={task}
      proposal={{ kind: "worker", worker, scope }}
      trigger={<Button icon={Replace}>{approved === undefined ? "Approve a worker" : "Swap the worker"}</Button>}
    >
      <Field label="New worker" hint="A worker is listed once it has sent cases under its name.">
        <Select
          value={worker ?? ""}
          onChange={({ target }) => choose(target.value || null)}
          options={others.map((it) => ({ value: it ?? "", label: it ?? "The unnamed worker" }))}
        />
      </Field>
    </ProposeDialog>
  );
}
