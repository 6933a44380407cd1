"use client";

import { KeyRound, Plug, Plus } from "lucide-react";
import { toast } from "sonner";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { Progress } from "@/components/ui/progress";
import { QueryView } from "@/components/ui/query-view";
import { Table, type Column } from "@/components/ui/table";
import { formatMoney } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import type { EndpointView } from "@/lib/schemas/endpoint";
import { EndpointDialog } from "./endpoint-dialog";

function Actions({ endpoint }: { endpoint: EndpointView }) {
  const test = useApiMutation(() => api("POST /endpoints/{id}/test", { id: endpoint.id }), {
    toastError: true,
    onSuccess: ({ ok, message }) =>
      ok
        ? toast.success(message, { duration: 15_000, closeButton: true })
        : toast.error(message, { duration: Infinity, closeButton: true }),
  });
  return (
    <div className="flex gap-2 sm:justify-end">
      <Button size="sm" pending={test.isPending} onClick={() => test.mutate()}>
        Test
      </Button>
      <EndpointDialog endpoint={endpoint} trigger={<Button size="sm">Edit</Button>} />
      <ConfirmDialog
        trigger={<Button size="sm">Remove</Button>}
        title={`Remove ${endpoint.name}?`}
        description="Judges written for it can never run again. Their verdicts stay."
        confirm="Remove"
        danger
        onConfirm={() => api("DELETE /endpoints/{id}", { id: endpoint.id })}
        success="Endpoint removed"
      />
    </div>
  );
}

const COLUMNS: Column<EndpointView>[] = [
  {
    header: "Endpoint",
    className: "min-w-28 wrap-anywhere",
    cell: ({ name, url, hasSecret }) => (
      <>
        <span className="mr-2 font-medium">{name}</span>
        {hasSecret && <Badge icon={KeyRound}>Has a secret</Badge>}
        <div className="text-muted text-xs">{url}</div>
      </>
    ),
  },
  { header: "Models", className: "max-md:hidden", cell: ({ models }) => models.map(({ name }) => name).join(", ") },
  { header: "Calls at once", className: "max-md:hidden", align: "right", cell: ({ concurrency }) => concurrency },
  {
    header: "Spent this month",
    className: "whitespace-nowrap tabular-nums",
    cell: ({ name, spentUsd, monthlyCapUsd: cap }) => (
      <div className="space-y-1">
        <div>
          {formatMoney(spentUsd)} <span className="text-muted">of {formatMoney(cap)}</span>
        </div>
        <Progress
          label={`Spending of ${name}`}
          value={spentUsd}
          max={cap}
          tone={spentUsd > 0.9 * cap ? "warn" : "accent"}
        />
      </div>
    ),
  },
  { header: "Actions", hideHeader: true, align: "right", cell: (endpoint) => <Actions endpoint={endpoint} /> },
];

export function EndpointsTable() {
  const query = useApiQuery("GET /endpoints");
  const add = (
    <Button variant="primary" icon={Plus}>
      New endpoint
    </Button>
  );
  const empty = (
    <EmptyState icon={Plug} title="No endpoints yet">
      Add one, and eval owners can write LLM judges that the console runs itself. Exact checks need none.
    </EmptyState>
  );
  return (
    <Card
      flush
      title="Model endpoints"
      description="Any server that speaks OpenAI's protocol for chat completions or embeddings, hosted or your own."
      actions={query.data && <EndpointDialog trigger={add} />}
    >
      <QueryView query={query}>
        {({ endpoints }) => (
          <Table label="Model endpoints" columns={COLUMNS} rows={endpoints} rowKey={({ id }) => id} empty={empty} />
        )}
      </QueryView>
    </Card>
  );
}
