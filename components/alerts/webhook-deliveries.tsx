"use client";

import { Check, Clock, X } from "lucide-react";
import { Badge, type BadgeProps } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { LoadMore } from "@/components/ui/load-more";
import { QueryView } from "@/components/ui/query-view";
import { Table, type Column } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { api } from "@/lib/queries/client";
import { useApiMutation, useCursorList } from "@/lib/queries/hooks";
import type { Delivery } from "@/lib/schemas/notification";

const STATUSES = {
  delivered: { tone: "good", icon: Check, children: "Delivered" },
  pending: { tone: "warn", icon: Clock, children: "Waiting" },
  failed: { tone: "bad", icon: X, children: "Failed" },
} satisfies Record<Delivery["status"], BadgeProps>;

export function DeliveryStatus({ delivery: { status, outcome, nextAttemptAt } }: { delivery: Delivery }) {
  return (
    <>
      <Badge {...STATUSES[status]} />
      {status !== "delivered" && outcome && (
        <div className="text-muted text-xs">
          {outcome}{" "}
          {nextAttemptAt && (
            <>
              Next try <Time value={nextAttemptAt} />.
            </>
          )}
        </div>
      )}
    </>
  );
}

export function WebhookDeliveries({ webhook }: { webhook: number }) {
  const list = useCursorList("GET /webhooks/{webhook}/deliveries", "deliveries", { webhook, limit: 20 });
  const resend = useApiMutation(
    (id: number) => api("POST /webhooks/{webhook}/deliveries/{delivery}/resend", { webhook, delivery: id }),
    {
      toastError: true,
      success: "Queued",
    },
  );
  const columns: Column<Delivery>[] = [
    { header: "Message", className: "min-w-48 wrap-anywhere", cell: ({ title }) => title },
    { header: "Queued", cell: ({ createdAt }) => <Time value={createdAt} /> },
    { header: "Attempts", align: "right", cell: ({ attempts }) => attempts },
    { header: "Status", className: "min-w-40", cell: (delivery) => <DeliveryStatus delivery={delivery} /> },
    {
      header: "Actions",
      hideHeader: true,
      align: "right",
      cell: ({ id, status }) =>
        status === "failed" && (
          <Button size="sm" disabled={resend.isPending} onClick={() => resend.mutate(id)}>
            Send again
          </Button>
        ),
    },
  ];
  const empty = <p className="text-muted">Nothing has been sent in the last 90 days.</p>;
  return (
    <>
      <QueryView query={list}>
        {(rows) => <Table label="Deliveries" columns={columns} rows={rows} rowKey={({ id }) => id} empty={empty} />}
      </QueryView>
      <LoadMore list={list} />
    </>
  );
}
