"use client";

import clsx from "clsx";
import { ArrowRight, Check, CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { SimulatedMark } from "@/components/ui/simulated-mark";
import { Time } from "@/components/ui/time";
import { formatCount } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { Alert } from "@/lib/schemas/alert";

const SEVERITIES = {
  critical: { icon: CircleAlert, color: "text-bad", label: "Critical" },
  warning: { icon: TriangleAlert, color: "text-warn", label: "Warning" },
  closed: { icon: CircleCheck, color: "text-muted", label: "Closed" },
};

function AlertItem({ alert, showTask }: { alert: Alert; showTask: boolean }) {
  const { id, task, title, message, nextStep, openedAt, acknowledged, closedAt } = alert;
  const can = useCan();
  const acknowledge = useApiMutation(
    () => api("POST /tasks/{task}/alerts/{alert}/acknowledgement", { task, alert: id }),
    {
      toastError: true,
    },
  );
  const { icon: Icon, color, label } = SEVERITIES[closedAt ? "closed" : alert.severity];
  return (
    <li className="flex gap-3 px-4 py-3.5 sm:px-5">
      <Icon
        role="img"
        aria-label={label}
        className={clsx("mt-0.5 size-4 shrink-0", acknowledged ? "text-muted" : color)}
      />
      <div className="flex min-w-0 flex-1 flex-wrap items-start justify-between gap-x-6 gap-y-2">
        <div className="max-w-3xl min-w-0 flex-1 basis-80 wrap-anywhere">
          <p className="font-medium">{title}</p>
          <p className="text-muted">{message}</p>
          <p className="text-muted mt-1 text-xs">
            {showTask && (
              <>
                <Link className="link" href={taskPath(task, "drift")}>
                  {task}
                </Link>{" "}
                <SimulatedMark task={task} />
                {" · "}
              </>
            )}
            Opened <Time value={openedAt} />
            {acknowledged && ` · Acknowledged by ${acknowledged.by}`}
            {closedAt && (
              <>
                {" · Closed "}
                <Time value={closedAt} />
              </>
            )}
          </p>
        </div>
        {!closedAt && (
          <div className="flex flex-wrap gap-2">
            <ButtonLink size="sm" href={nextStep.href} icon={ArrowRight}>
              {nextStep.label}
            </ButtonLink>
            {!acknowledged && can("alerts.manage") && (
              <Button
                size="sm"
                variant="ghost"
                icon={Check}
                pending={acknowledge.isPending}
                onClick={() => acknowledge.mutate()}
              >
                Acknowledge
              </Button>
            )}
          </div>
        )}
      </div>
    </li>
  );
}

/** For a flush Card. Past `limit`, the rest wait behind a button. */
export function AlertList({
  alerts,
  showTask,
  limit = Infinity,
}: {
  alerts: Alert[];
  showTask: boolean;
  limit?: number;
}) {
  const [all, setAll] = useState(false);
  const shown = all ? alerts : alerts.slice(0, limit);
  return (
    <>
      <ul aria-label="Alerts" className="divide-y">
        {shown.map((alert) => (
          <AlertItem key={alert.id} alert={alert} showTask={showTask} />
        ))}
      </ul>
      {shown.length < alerts.length && (
        <div className="flex justify-center border-t p-2">
          <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
            Show {formatCount(alerts.length - shown.length)} more
          </Button>
        </div>
      )}
    </>
  );
}
