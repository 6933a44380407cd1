"use client";

import { Plus, Upload } from "lucide-react";
import { AwaitingYou } from "@/components/governance/motion-list";
import { byUrgency, needsOf } from "@/components/home/attention";
import { HideDemoButton } from "@/components/home/demo-buttons";
import { TaskCard } from "@/components/home/task-card";
import { Welcome } from "@/components/home/welcome";
import { PutAway } from "@/components/mending/task-actions";
import { ButtonLink } from "@/components/ui/button";
import { InBatches } from "@/components/ui/in-batches";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { plural } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { HomeTask } from "@/lib/schemas/home";

const FIRST_TASKS = 50;

function summary(tasks: HomeTask[]) {
  if (!tasks.length) return "Find out how often your judges are wrong, against the labels of people.";
  const needy = tasks.filter((task) => needsOf(task).some(({ tone }) => tone !== "neutral")).length;
  return `${plural(tasks.length, "task")}. ${needy ? `${needy} ${needy === 1 ? "needs" : "need"} attention.` : "None needs attention."}`;
}

export default function HomePage() {
  const can = useCan();
  const home = useApiQuery("GET /home", can("read") ? {} : null, { refetchInterval: 30_000 });
  const tasks = home.data?.tasks;
  const actions = !!tasks?.length && can("tasks.edit") && (
    <>
      {tasks.some(({ simulated }) => simulated) && <HideDemoButton />}
      <ButtonLink icon={Plus} href="/new-task">
        New task
      </ButtonLink>
      <ButtonLink variant="primary" icon={Upload} href="/import">
        Import
      </ButtonLink>
    </>
  );
  return (
    <>
      <PageHeader
        title={tasks?.length === 0 ? "Welcome to Touchstone" : "Tasks"}
        description={tasks && summary(tasks)}
        actions={actions}
      />
      {can("motions.vote") && <AwaitingYou />}
      <QueryView query={home}>
        {(data) =>
          data.tasks.length ? (
            <InBatches items={byUrgency(data.tasks)} size={FIRST_TASKS}>
              {(shown) => shown.map((task) => <TaskCard key={task.task} task={task} />)}
            </InBatches>
          ) : (
            <Welcome />
          )
        }
      </QueryView>
      <PutAway hasTasks={!!tasks?.length} />
    </>
  );
}
