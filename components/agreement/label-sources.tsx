"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { QueryView } from "@/components/ui/query-view";
import { LongTable } from "@/components/ui/long-table";
import type { Column } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { formatCount, humanize } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { TaskDetail } from "@/lib/schemas/task";
import type { LabelSource } from "@/lib/schemas/void";
import { VoidDialog } from "./void-dialog";

export function LabelSources({ task }: { task: TaskDetail }) {
  const query = useApiQuery("GET /tasks/{task}/label-sources", { task: task.task });
  const [voiding, setVoiding] = useState<LabelSource>();
  const columns: Column<LabelSource>[] = [
    { header: "Source", cell: ({ name }) => name, className: "wrap-anywhere min-w-40" },
    { header: "Kind", cell: ({ target }) => humanize(target.kind) },
    { header: "Labels", align: "right", cell: ({ labels }) => formatCount(labels) },
    { header: "Latest", align: "right", cell: ({ lastAt }) => <Time value={lastAt} /> },
  ];
  if (useCan()("gold.manage")) {
    columns.push({
      header: "Void",
      hideHeader: true,
      align: "right",
      cell: (source) => (
        <Button size="sm" aria-label={`Void the labels of ${source.name}`} onClick={() => setVoiding(source)}>
          Void…
        </Button>
      ),
    });
  }
  if (query.data?.sources.length === 0) return null;
  return (
    <Card flush title="Where the labels came from" description="Voided labels stay stored and stop counting.">
      <QueryView query={query}>
        {({ sources }) => (
          <LongTable
            label="Sources of labels"
            columns={columns}
            rows={sources}
            rowKey={(it) => JSON.stringify(it.target)}
          />
        )}
      </QueryView>
      {voiding && <VoidDialog task={task} source={voiding} onClose={() => setVoiding(undefined)} />}
    </Card>
  );
}
