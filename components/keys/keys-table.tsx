"use client";

import { KeyRound } from "lucide-react";
import { TaskLimit } from "@/components/people/access-summary";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { LoadMore } from "@/components/ui/load-more";
import { QueryView } from "@/components/ui/query-view";
import { Table, type Column } from "@/components/ui/table";
import { Term } from "@/components/ui/term";
import { Time } from "@/components/ui/time";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatDay, humanize } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useCan } from "@/lib/queries/me";
import { useApiKeys } from "@/lib/queries/people";
import type { KeySummary } from "@/lib/schemas/keys";
import { NewKeyDialog } from "./new-key-dialog";

function Revoke({ id, name, revokedAt }: KeySummary) {
  if (revokedAt) return <Badge tone="bad">Revoked {formatDay(revokedAt)}</Badge>;
  return (
    <ConfirmDialog
      trigger={<Button size="sm">Revoke</Button>}
      title={`Revoke ${name}?`}
      description="Its next request is refused. This cannot be undone."
      confirm="Revoke"
      danger
      onConfirm={() => api("DELETE /keys/{id}", { id })}
      success="Key revoked"
    />
  );
}

const COLUMNS: Column<KeySummary>[] = [
  {
    header: "Key",
    className: "min-w-44",
    cell: ({ name, hint, createdBy }) => (
      <>
        <div className="font-medium">{name}</div>
        <div className="text-muted text-xs">
          <code>…{hint}</code> · by {createdBy}
        </div>
      </>
    ),
  },
  {
    header: "Kind",
    cell: ({ kind, evaluators, rateLimit }) => (
      <>
        <Badge>{humanize(kind)}</Badge>
        {[...evaluators.map(evaluatorName), ...(rateLimit ? [`${formatCount(rateLimit)} a minute`] : [])].map(
          (note) => (
            <div key={note} className="text-muted text-xs">
              {note}
            </div>
          ),
        )}
      </>
    ),
  },
  { header: "Tasks", cell: ({ tasks }) => <TaskLimit tasks={tasks} /> },
  { header: "Created", className: "max-sm:hidden", cell: ({ createdAt }) => <Time value={createdAt} format="day" /> },
  {
    header: "Last used",
    cell: ({ lastUsedAt }) => (lastUsedAt ? <Time value={lastUsedAt} /> : <span className="text-muted">Never</span>),
  },
  { header: "Actions", hideHeader: true, align: "right", cell: (key) => <Revoke {...key} /> },
];

export function KeysTable() {
  const keys = useApiKeys();
  const can = useCan();
  const empty = (
    <EmptyState icon={KeyRound} title="No keys yet">
      Make one for each program that sends cases, writes verdicts or asks the <Term id="gate">gate</Term>.
    </EmptyState>
  );
  return (
    <Card
      flush
      title="API keys"
      description="Keys are for programs. No key reviews, proposes or votes."
      actions={can("keys.manage") && <NewKeyDialog />}
    >
      <QueryView query={keys}>
        {(rows) => <Table label="API keys" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} empty={empty} />}
      </QueryView>
      <LoadMore list={keys} />
    </Card>
  );
}
