"use client";

import { Plus, Upload } from "lucide-react";
import { HideDemoButton } from "@/components/demo/demo-buttons";
import { HomeAlerts } from "@/components/home/home-alerts";
import { OverviewTable } from "@/components/home/overview-table";
import { WaitingForYou } from "@/components/home/waiting-for-you";
import { Welcome } from "@/components/home/welcome";
import { PutAway } from "@/components/mending/task-actions";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { plural } from "@/lib/common/format";
import { useCan } from "@/lib/queries/me";
import { useOverview } from "@/lib/queries/overview";
import type { ListedTask } from "@/lib/rules/dashboards/overview-rows";
import { needsAttention } from "@/lib/rules/dashboards/task-health";

function summary(tasks: ListedTask[]) {
  if (!tasks.length) return "Find out how often your judges are wrong, against the labels of people.";
  const needy = tasks.filter(needsAttention).length;
  return `${plural(tasks.length, "task")}. ${needy ? `${needy} ${needy === 1 ? "needs" : "need"} attention.` : "None needs attention."}`;
}

export default function HomePage() {
  const can = useCan();
  const overview = useOverview(can("read"));
  const tasks = overview.data?.tasks;
  const isNew = tasks?.length === 0;
  const actions = !!tasks?.length && can("tasks.edit") && (
    <>
      {tasks.some(({ simulated }) => simulated) && <HideDemoButton />}
      <ButtonLink icon={Plus} href="/new-task">
        New task
      </ButtonLink>
      <ButtonLink icon={Upload} href="/import">
        Import
      </ButtonLink>
    </>
  );
  return (
    <>
      <PageHeader
        title={isNew ? "Welcome to Touchstone" : "Home"}
        description={tasks && summary(tasks)}
        actions={actions}
      />
      {!isNew && <WaitingForYou />}
      {can("read") && (
        <QueryView query={overview}>
          {({ tasks }) =>
            tasks.length ? (
              <>
                <HomeAlerts tasks={tasks} />
                <OverviewTable tasks={tasks} />
              </>
            ) : (
              <Welcome />
            )
          }
        </QueryView>
      )}
      <PutAway hasTasks={!!tasks?.length} />
    </>
  );
}
