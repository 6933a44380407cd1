"use client";

import { Check, LoaderCircle, Undo2, X } from "lucide-react";
import { UndoButton } from "@/components/mending/undo-import";
import { Badge, type BadgeProps } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { LoadMore } from "@/components/ui/load-more";
import { QueryView } from "@/components/ui/query-view";
import { Table, type Column } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { formatCount } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useCursorList } from "@/lib/queries/hooks";
import type { Import } from "@/lib/schemas/import";
import { isUnderWay } from "./import-outcome";

const STATUSES: Record<Import["status"], BadgeProps> = {
  running: { tone: "accent", icon: LoaderCircle, children: "Running" },
  done: { tone: "good", icon: Check, children: "Done" },
  failed: { tone: "bad", icon: X, children: "Failed" },
  undoing: { tone: "accent", icon: LoaderCircle, children: "Undoing" },
  undone: { tone: "neutral", icon: Undo2, children: "Undone" },
};

const link = (href: string, text: string) => (
  <Link className="link" href={href}>
    {text}
  </Link>
);

const COLUMNS: Column<Import>[] = [
  { header: "File", className: "max-w-72 truncate", cell: ({ id, file }) => link(`/import/${id}`, file.name) },
  { header: "Status", cell: ({ status }) => <Badge {...STATUSES[status]} /> },
  { header: "Task", cell: ({ task, status }) => (status === "done" ? link(taskPath(task), task) : task) },
  { header: "New cases", align: "right", cell: ({ cases }) => formatCount(cases) },
  { header: "Verdicts", align: "right", cell: ({ verdicts }) => formatCount(verdicts) },
  { header: "Labels", align: "right", cell: ({ labels }) => formatCount(labels) },
  { header: "By", className: "whitespace-nowrap", cell: ({ by }) => by },
  { header: "When", className: "whitespace-nowrap", cell: ({ createdAt }) => <Time value={createdAt} /> },
  { header: "Undo", hideHeader: true, align: "right", cell: (found) => <UndoButton found={found} /> },
];

export function ImportHistory() {
  const list = useCursorList("GET /imports", "imports", { limit: 20 }, (imports) => imports.some(isUnderWay) && 2_000);

  return (
    <QueryView query={list}>
      {(imports) => (
        <Card
          flush
          title="Earlier imports"
          description={
            imports.length ? "Each keeps its mapping, for the next file with the same columns." : "None yet."
          }
        >
          {imports.length > 0 && (
            <>
              <Table label="Earlier imports" columns={COLUMNS} rows={imports} rowKey={({ id }) => id} />
              <LoadMore list={list} />
            </>
          )}
        </Card>
      )}
    </QueryView>
  );
}
