"use client";

import { useRouter } from "next/navigation";
import { HistoryList } from "@/components/review/history-list";
import { QueueList } from "@/components/review/queue-list";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { Stat, StatRow } from "@/components/ui/stat";
import { Term } from "@/components/ui/term";
import { useKeys } from "@/components/ui/use-keys";
import { formatCount } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";

export default function ReviewPage() {
  const router = useRouter();
  const query = useApiQuery("GET /review/queues", {}, { refetchInterval: 30_000, staleTime: 0 });
  const total = (count: "available" | "urgent") => query.data?.queues.reduce((sum, it) => sum + it[count], 0) ?? 0;
  const [available, urgent] = [total("available"), total("urgent")];
  useKeys({ enter: available > 0 && (() => router.push("/review/label")) });

  return (
    <>
      <PageHeader
        title="Review"
        description={
          <>
            You see each case and its <Term id="rubric">rubric</Term>, never what a <Term id="judge">judge</Term> or
            another person said.
          </>
        }
        actions={
          available > 0 && (
            <ButtonLink variant="primary" shortcut="Enter" href="/review/label">
              Start labelling
            </ButtonLink>
          )
        }
      />
      <QueryView query={query}>
        {({ queues, labelled }) => (
          <>
            <Card>
              <StatRow>
                <Stat label="Left for you" value={formatCount(available)} />
                <Stat
                  label="Urgent"
                  value={formatCount(urgent)}
                  tone={urgent ? "warn" : undefined}
                  hint="Held by the gate, and served first"
                />
                <Stat label="Labelled in 24 hours" value={formatCount(labelled.lastDay)} />
                <Stat label="Labelled in all" value={formatCount(labelled.total)} />
              </StatRow>
            </Card>
            <QueueList queues={queues} />
            {labelled.total > 0 && <HistoryList />}
          </>
        )}
      </QueryView>
    </>
  );
}
