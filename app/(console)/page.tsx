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
import type { Overview } from "@/lib/schemas/dashboard";

function summary({ totals: { tasks }, attention: { length: needy } }: Overview) {
  if (!tasks) return "Find out how often your judges are wrong, against the labels of people.";
  return `${plural(tasks, "task")}. ${needy ? `${needy} ${needy === 1 ? "needs" : "need"} attention.` : "None needs attention."}`;
}

export default function HomePage() {
  const can = useCan();
  const overview = useOverview(can("read"));
  const totals = overview.data?.totals;
  const isNew = totals?.tasks === 0;
  const actions = !!totals?.tasks && can("tasks.edit") && (
    <>
      {totals.simulated > 0 && <HideDemoButton />}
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
        description={overview.data && summary(overview.data)}
        actions={actions}
      />
      {!isNew && <WaitingForYou />}
      {can("read") && (
        <QueryView query={overview}>
          {(data) =>
            data.totals.tasks ? (
              <>
                <HomeAlerts needy={data.attention} />
                <OverviewTable overview={data} isOutdated={overview.isPlaceholderData} />
              </>
            ) : (
              <Welcome />
            )
          }
        </QueryView>
      )}
      <PutAway hasTasks={!!totals?.tasks} />
    </>
  );
}
