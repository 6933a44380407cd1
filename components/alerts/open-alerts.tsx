"use client";

import { Card } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/error-notice";
import { useAlerts } from "@/lib/queries/monitoring";
import { AlertList } from "./alert-list";

/** The open alerts of one evaluator. With none open it draws nothing. */
export function OpenAlerts({ task, evaluator }: { task: string; evaluator: string }) {
  const { data: alerts, error } = useAlerts(task, { evaluator });
  if (!alerts?.length) return <ErrorNotice error={error} />;
  return (
    <Card flush title="Open alerts">
      <AlertList alerts={alerts} showTask={false} limit={3} />
    </Card>
  );
}
