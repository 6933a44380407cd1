"use client";

import { Button } from "@/components/ui/button";
import { api } from "@/lib/queries/client";
import { useTaskName } from "@/lib/queries/task";
import type { Sample } from "@/lib/schemas/sample";
import { MendingDialog } from "./mending-dialog";

export function TakeBackButton({ sample: { id, rounds, drawn, labelled } }: { sample: Sample }) {
  const task = useTaskName();
  if (rounds.at(-1)!.imported || labelled === drawn) return null;
  return (
    <MendingDialog
      title={`Take back the latest draw of sample ${id}?`}
      trigger={
        <Button size="sm" aria-label={`Take back the latest draw of sample ${id}`}>
          Take back
        </Button>
      }
      task={task}
      act={{ kind: "take-back", sample: id }}
      confirm="Take it back"
      success="Took back the draw"
      send={(reason) => api("POST /tasks/{task}/samples/{id}/take-back", { task, id: String(id), reason })}
    />
  );
}
