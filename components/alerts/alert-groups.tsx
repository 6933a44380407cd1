"use client";

import { RefreshCw } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Segmented } from "@/components/ui/choice";
import { LoadMore } from "@/components/ui/load-more";
import { QueryView } from "@/components/ui/query-view";
import { formatCount } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { useAlerts } from "@/lib/queries/monitoring";
import { AlertList } from "./alert-list";
import { MutedJudges } from "./muted-judges";

const STATES = [
  { value: "open", label: "Open" },
  { value: "closed", label: "Closed" },
] as const;

export function CheckNow({ task: only }: { task?: string }) {
  const can = useCan();
  const check = useApiMutation(
    async () => {
      const total = { opened: 0, closed: 0 };
      for (const { task } of only ? [{ task: only }] : (await api("GET /tasks")).tasks) {
        const { opened, closed } = await api("POST /tasks/{task}/monitor", { task });
        total.opened += opened;
        total.closed += closed;
      }
      return total;
    },
    {
      toastError: true,
      success: ({ opened, closed }) =>
        opened + closed
          ? `Alerts: ${formatCount(opened)} opened, ${formatCount(closed)} closed`
          : "Nothing has changed",
    },
  );
  if (!can("alerts.manage")) return null;
  return (
    <Button icon={RefreshCw} pending={check.isPending} onClick={() => check.mutate()}>
      Check now
    </Button>
  );
}

/** The alerts of a task, or of all tasks, grouped by cause, with those that have closed and the muted judges. */
export function AlertGroups({
  task,
  description,
  actions,
}: {
  task?: string;
  description?: ReactNode;
  actions?: ReactNode;
}) {
  const [state, setState] = useState<"open" | "closed">("open");
  const list = useAlerts(task, { state, limit: state === "closed" ? 100 : undefined });
  return (
    <Card
      flush
      aria-label="Alerts"
      title="Alerts"
      description={description}
      actions={
        <>
          <Segmented label="Alerts shown" options={STATES} value={state} onChange={setState} />
          {actions}
        </>
      }
    >
      <QueryView query={list}>
        {(alerts) =>
          alerts.length ? (
            <AlertList alerts={alerts} showTask={!task} limit={state === "open" ? 5 : undefined} />
          ) : (
            <p className="text-muted px-4 py-4 sm:px-5">
              {state === "open"
                ? "No alert is open."
                : "No alert has closed yet. Each closes by itself when its cause ends."}
            </p>
          )
        }
      </QueryView>
      <LoadMore list={list} />
      <MutedJudges task={task} />
    </Card>
  );
}
