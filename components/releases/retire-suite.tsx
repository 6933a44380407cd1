"use client";

import { useRouter } from "next/navigation";
import { ProposeDialog } from "@/components/governance/propose-dialog";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { taskPath } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useTask } from "@/lib/queries/task";

const EFFECT =
  "Promotions and changes of worker will no longer need a run of it, and its regression debt goes with it.";

/** Retires a suite or, on a governed task, proposes that. */
export function RetireSuite({ task, name }: { task: string; name: string }) {
  const router = useRouter();
  const governed = useTask(task).data?.governed;
  const dialog = { trigger: <Button>Retire</Button>, title: `Retire ${name}?`, description: EFFECT };
  if (governed) return <ProposeDialog {...dialog} task={task} proposal={{ kind: "suite", retire: name }} />;
  return (
    <ConfirmDialog
      {...dialog}
      confirm="Retire"
      danger
      reason
      success={`${name} is retired`}
      onConfirm={(reason) =>
        api("POST /tasks/{task}/suites/{name}/retirement", { task, name, reason }).then(() =>
          router.push(taskPath(task, "releases")),
        )
      }
    />
  );
}
