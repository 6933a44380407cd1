"use client";

import { PowerOff, Webhook as WebhookIcon } from "lucide-react";
import { toast } from "sonner";
import { TaskLimit } from "@/components/people/access-summary";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Dialog } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { QueryView } from "@/components/ui/query-view";
import { Table, type Column } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { humanize } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation, useCursorList } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { Webhook } from "@/lib/schemas/notification";
import { NewWebhookDialog } from "./new-webhook-dialog";
import { DeliveryStatus, WebhookDeliveries } from "./webhook-deliveries";

function Actions({ id, name }: Webhook) {
  const test = useApiMutation(() => api("POST /webhooks/{webhook}/test", { webhook: id }), {
    toastError: true,
    onSuccess: ({ status, outcome }) => toast[status === "delivered" ? "success" : "error"](outcome),
  });
  return (
    <div className="flex justify-end gap-2">
      <Button size="sm" pending={test.isPending} onClick={() => test.mutate()}>
        Send a test
      </Button>
      <Dialog title={`Deliveries to ${name}`} size="xl" trigger={<Button size="sm">Deliveries</Button>}>
        <WebhookDeliveries webhook={id} />
      </Dialog>
      <ConfirmDialog
        trigger={<Button size="sm">Remove</Button>}
        title={`Remove ${name}?`}
        description="Messages that are still waiting for it are dropped."
        confirm="Remove"
        danger
        onConfirm={() => api("DELETE /webhooks/{webhook}", { webhook: id })}
        success="Webhook removed"
      />
    </div>
  );
}

function SwitchedOff({ id, since }: { id: number; since: string }) {
  const enable = useApiMutation(() => api("POST /webhooks/{webhook}/enable", { webhook: id }), {
    toastError: true,
    success: "Switched on. What it missed is under Deliveries.",
  });
  return (
    <div className="mt-2 space-y-1.5">
      <Badge tone="bad" icon={PowerOff}>
        Switched off
      </Badge>
      <div className="text-muted text-xs">
        Its receiver answered 410 Gone <Time value={since} />, so it gets no messages.
      </div>
      <Button size="sm" pending={enable.isPending} onClick={() => enable.mutate()}>
        Switch on
      </Button>
    </div>
  );
}

const COLUMNS: Column<Webhook>[] = [
  {
    header: "Webhook",
    className: "min-w-44 wrap-anywhere",
    cell: ({ id, name, origin, disabledAt }) => (
      <>
        <div className="font-medium">{name}</div>
        <div className="text-muted text-xs">{origin}/…</div>
        {disabledAt && <SwitchedOff id={id} since={disabledAt} />}
      </>
    ),
  },
  { header: "Form", cell: ({ format }) => <Badge>{humanize(format)}</Badge> },
  { header: "Tasks", cell: ({ tasks }) => <TaskLimit tasks={tasks} /> },
  {
    header: "Last message",
    cell: ({ lastDelivery }) =>
      lastDelivery ? <DeliveryStatus delivery={lastDelivery} /> : <span className="text-muted">None yet</span>,
  },
  { header: "Actions", hideHeader: true, align: "right", cell: (webhook) => <Actions {...webhook} /> },
];

export function WebhooksTable() {
  const webhooks = useCursorList("GET /webhooks", "webhooks");
  const can = useCan();
  const empty = (
    <EmptyState icon={WebhookIcon} title="No webhooks yet">
      Add one to hear of alerts and decisions in Slack, or in a program of your own.
    </EmptyState>
  );
  return (
    <Card
      flush
      title="Webhooks"
      description="Each message is signed, and tried up to eight times. None holds the text of a case."
      actions={can("settings.manage") && <NewWebhookDialog />}
    >
      <QueryView query={webhooks}>
        {(rows) => <Table label="Webhooks" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} empty={empty} />}
      </QueryView>
    </Card>
  );
}
