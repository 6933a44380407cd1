"use client";

import { Plus, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { useCan } from "@/lib/queries/me";
import { ShowDemoButton } from "@/components/demo/demo-buttons";

function Way({ title, action, children }: { title: string; action: ReactNode; children: ReactNode }) {
  return (
    <Card title={title} className="flex flex-col">
      <p className="text-muted -mt-2 mb-4 flex-1">{children}</p>
      <div>{action}</div>
    </Card>
  );
}

/** The console before it has a task. */
export function Welcome() {
  if (!useCan()("tasks.edit")) {
    return (
      <EmptyState title="No tasks yet">
        Tasks appear here once an eval owner imports results or declares one.
      </EmptyState>
    );
  }
  return (
    <div className="grid gap-4 md:grid-cols-3">
      <Way
        title="Start from your results"
        action={
          <ButtonLink variant="primary" icon={Upload} href="/import">
            Import a file
          </ButtonLink>
        }
      >
        Drop in a table of outputs and your judges’ verdicts. If it has people’s labels too, you will see at once how
        far to trust each judge.
      </Way>
      <Way title="Look around first" action={<ShowDemoButton />}>
        A simulated support assistant with ten weeks of history, in which one judge drifts and another is ready to take
        its place.
      </Way>
      <Way
        title="Send live traffic"
        action={
          <ButtonLink icon={Plus} href="/new-task">
            Declare a task
          </ButtonLink>
        }
      >
        Name the work and who judges it, then send cases and verdicts over the API or OpenTelemetry.
      </Way>
    </div>
  );
}
