"use client";

import { Eraser } from "lucide-react";
import { EraseDialog } from "@/components/erasure/erase-dialog";
import { RetentionDialog } from "@/components/erasure/retention-dialog";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { QueryView } from "@/components/ui/query-view";
import { type Column, Table } from "@/components/ui/table";
import { plural } from "@/lib/common/format";
import { useRetention } from "@/lib/queries/erasure";
import type { Retention } from "@/lib/schemas/erasure";

const columns: Column<Retention>[] = [
  { header: "Task", cell: ({ task }) => <span className="font-medium wrap-anywhere">{task}</span> },
  { header: "Keeps text", cell: ({ days }) => (days === null ? "For ever" : plural(days, "day")) },
  {
    header: "Actions",
    hideHeader: true,
    cell: (row) => (
      <div className="flex flex-wrap justify-end gap-2">
        <RetentionDialog {...row} />
        <EraseDialog task={row.task} />
      </div>
    ),
  },
];

export default function RetentionPage() {
  return (
    <Card
      flush
      title="Retention and erasure"
      description="The text of a case can be erased, by hand or once it is old enough. Rates and digests stay, and the ledger records each erasure."
    >
      <QueryView query={useRetention()}>
        {({ retention }) => (
          <Table
            label="Retention by task"
            columns={columns}
            rows={retention}
            rowKey={({ task }) => task}
            empty={
              <EmptyState icon={Eraser} title="No tasks yet">
                Once an owner has imported or declared a task, set here how long it keeps text.
              </EmptyState>
            }
          />
        )}
      </QueryView>
    </Card>
  );
}
