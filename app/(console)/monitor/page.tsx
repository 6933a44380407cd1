"use client";

import { Activity } from "lucide-react";
import { AlertsCard, CheckNow } from "@/components/alerts/alerts-card";
import { TaskHealthCard } from "@/components/monitor/task-health-card";
import { ButtonLink } from "@/components/ui/button";
import { Card, Section } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { InBatches } from "@/components/ui/in-batches";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { formatCount, plural } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import { LIVE } from "@/lib/queries/monitoring";
import { needsAttention } from "@/lib/rules/dashboards/task-health";
import type { TaskHealth } from "@/lib/schemas/dashboard";

const FIRST_TASKS = 50;

function summary(tasks: TaskHealth[]) {
  const needy = tasks.filter(needsAttention).length;
  if (!needy) return "No task needs attention. Each is checked every five minutes, and within a minute of a new label.";
  const of = `${formatCount(needy)} of ${plural(tasks.length, "task")}`;
  return `${of} ${needy === 1 ? "needs" : "need"} attention${needy === 1 ? ":" : ", most of all"} ${tasks[0]!.task}.`;
}

export default function MonitorPage() {
  const overview = useApiQuery("GET /overview", {}, LIVE);
  const known = overview.data?.tasks ?? [];
  return (
    <>
      <PageHeader
        title="Monitor"
        description={known.length > 0 && summary(known)}
        actions={<CheckNow tasks={known.map(({ task }) => task)} />}
      />
      <QueryView query={overview}>
        {({ tasks }) =>
          tasks.length ? (
            <>
              <AlertsCard />
              <Section
                title="Tasks, worst first"
                description="Rates are over each grader's calibration period, with 95% intervals. Days are UTC days."
              >
                <InBatches items={tasks} size={FIRST_TASKS}>
                  {(shown) => shown.map((health) => <TaskHealthCard key={health.task} health={health} />)}
                </InBatches>
              </Section>
            </>
          ) : (
            <Card>
              <EmptyState
                icon={Activity}
                title="Nothing to watch yet"
                action={<ButtonLink href="/">Import results, or load the demo</ButtonLink>}
              >
                Once a task has a judge, this page tells you when it slips.
              </EmptyState>
            </Card>
          )
        }
      </QueryView>
    </>
  );
}
