"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Archive, ArchiveRestore, Merge, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { ShowDemoButton } from "@/components/demo/demo-buttons";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field, Select } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Term } from "@/components/ui/term";
import { plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { TaskDetail, TaskSummary } from "@/lib/schemas/task";
import { MendingDialog } from "./mending-dialog";

function RestoreButton({ task }: { task: string }) {
  if (!useCan()("tasks.edit")) return null;
  return (
    <MendingDialog
      title={`Bring back ${task}?`}
      trigger={
        <Button size="sm" icon={ArchiveRestore} aria-label={`Bring back ${task}`}>
          Bring back
        </Button>
      }
      task={task}
      act={{ kind: "restore" }}
      confirm="Bring it back"
      success={`${task} is back`}
      send={(reason) => api("DELETE /tasks/{task}/archive", { task, reason })}
    />
  );
}

export const ArchivedNotice = ({ task }: { task: string }) => (
  <Notice tone="warn" title="This task is archived" action={<RestoreButton task={task} />}>
    You can read it, but it takes no changes, and its <Term id="gate">gate</Term> holds every case.
  </Notice>
);

/** For the foot of Home: the ways back to what has been put away. With no task, Home offers the demo by itself. */
export function PutAway({ hasTasks }: { hasTasks: boolean }) {
  const can = useCan();
  const { data } = useApiQuery("GET /archived-tasks", can("read") ? {} : null);
  if (!data) return null;
  return (
    <>
      {data.tasks.length > 0 && <ArchivedTasks tasks={data.tasks} />}
      {data.demoHidden && hasTasks && can("tasks.edit") && (
        <div>
          <ShowDemoButton label="Bring the demo back" />
        </div>
      )}
    </>
  );
}

function ArchivedTasks({ tasks }: { tasks: TaskSummary[] }) {
  return (
    <details>
      <summary className="text-muted cursor-pointer">{plural(tasks.length, "archived task")}</summary>
      <ul className="mt-2 space-y-2">
        {tasks.map(({ task, caseCount }) => (
          <li key={task} className="flex flex-wrap items-center gap-x-3">
            <Link className="link wrap-anywhere" href={taskPath(task)}>
              {task}
            </Link>
            <span className="text-muted">{plural(caseCount, "case")}</span>
            <RestoreButton task={task} />
          </li>
        ))}
      </ul>
    </details>
  );
}

function MergeButton({ task: { task, classes } }: { task: TaskDetail }) {
  const [chosen, choose] = useState({ from: "", into: "" });
  const from = classes.includes(chosen.from) ? chosen.from : classes[0]!;
  const others = classes.filter((it) => it !== from);
  const into = others.includes(chosen.into) ? chosen.into : others[0]!;
  return (
    <MendingDialog
      title="Merge two classes"
      description="For one kind of case that was sent under two names."
      trigger={<Button icon={Merge}>Merge classes</Button>}
      task={task}
      act={{ kind: "merge", from, into }}
      confirm="Merge them"
      success="Merged the classes"
      danger
      send={(reason) => api("POST /tasks/{task}/class-merges", { task, from, into, reason })}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Show the class">
          <Select options={classes} value={from} onChange={({ target }) => choose({ from: target.value, into })} />
        </Field>
        <Field label="As">
          <Select options={others} value={into} onChange={({ target }) => choose({ from, into: target.value })} />
        </Field>
      </div>
    </MendingDialog>
  );
}

export function TidyUpCard({ task: detail }: { task: TaskDetail }) {
  const [router, client] = [useRouter(), useQueryClient()];
  const { task, archived, classes } = detail;
  function goHome() {
    void client.invalidateQueries({ refetchType: "none" });
    router.push("/");
  }
  if (!useCan()("tasks.edit")) return null;
  return (
    <Card title="Tidy up" description="Each of these shows what it will do first.">
      <div className="flex flex-wrap gap-2">
        {!archived && classes.length > 1 && <MergeButton task={detail} />}
        {!archived && (
          <MendingDialog
            title={`Archive ${task}?`}
            trigger={<Button icon={Archive}>Archive the task</Button>}
            task={task}
            act={{ kind: "archive" }}
            confirm="Archive it"
            success={`Archived ${task}`}
            send={(reason) => api("POST /tasks/{task}/archive", { task, reason })}
          />
        )}
        <MendingDialog
          title={`Delete ${task}?`}
          trigger={<Button icon={Trash2}>Delete the task</Button>}
          task={task}
          act={{ kind: "delete" }}
          confirm="Delete it for good"
          success={`Deleted ${task}`}
          danger
          send={(reason) => api("POST /tasks/{task}/deletion", { task, reason })}
          onDone={goHome}
          leaves
        />
      </div>
    </Card>
  );
}
