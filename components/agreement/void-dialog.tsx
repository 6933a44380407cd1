"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ProposeForm } from "@/components/governance/propose-dialog";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { QueryView } from "@/components/ui/query-view";
import { StatusBadge } from "@/components/ui/status-badge";
import { Table, type Column } from "@/components/ui/table";
import { formatCount, formatRate, plural } from "@/lib/common/format";
import { shortName } from "@/lib/queries/case-filters";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { TaskDetail } from "@/lib/schemas/task";
import type { LabelSource, VoidPreview } from "@/lib/schemas/void";

type Row = VoidPreview["evaluators"][number];

const change = (header: string, show: (standing: Row["before"]) => ReactNode): Column<Row> => ({
  header,
  className: "whitespace-nowrap tabular-nums",
  cell: ({ before, after }) => (
    <div className="space-y-1">
      <div className="text-muted">{show(before)}</div>
      <div className="font-medium">{show(after)}</div>
    </div>
  ),
});

/** Shows what voiding would do to each judge's rates before it is done. */
export function VoidDialog({ task, source, onClose }: { task: TaskDetail; source: LabelSource; onClose: () => void }) {
  const { target } = source;
  const preview = useQuery({
    queryKey: ["void preview", task.task, target],
    queryFn: () => api("POST /tasks/{task}/voids/preview", { task: task.task, target }),
    gcTime: 0,
  });
  const act = useApiMutation((reason: string) => api("POST /tasks/{task}/voids", { task: task.task, target, reason }), {
    success: ({ labels }) => `Voided ${plural(labels, "label")}`,
    onSuccess: onClose,
  });
  const columns: Column<Row>[] = [
    { header: "Judge", cell: ({ key }) => shortName(task, key) },
    {
      header: "When",
      hideHeader: true,
      className: "text-muted space-y-1",
      cell: () => ["now", "after"].map((when) => <div key={when}>{when}</div>),
    },
    change("Labelled", ({ pairs }) => formatCount(pairs)),
    change("Catches failures", ({ tpr }) => formatRate(tpr)),
    change("Passes good work", ({ tnr }) => formatRate(tnr)),
    change("Status", ({ status }) => <StatusBadge status={status} />),
  ];

  return (
    <Dialog open size="xl" onOpenChange={onClose} title="Void these labels?" description={source.name}>
      <QueryView query={preview}>
        {({ labels, cases, evaluators, motionRequired }) => (
          <div className="space-y-4">
            <p>
              {plural(labels, "label")} on {plural(cases, "case")} would stop counting. They stay stored, and this
              cannot be undone.
            </p>
            {evaluators.length > 0 && (
              <div className="rounded-lg border">
                <Table label="The rates now and after" columns={columns} rows={evaluators} rowKey={({ key }) => key} />
              </div>
            )}
            {motionRequired ? (
              <>
                <Notice tone="warn" title="A decision has cited these labels">
                  Voiding them takes a motion that governance approves.
                </Notice>
                <ProposeForm task={task.task} proposal={{ kind: "void", labels: target }} />
              </>
            ) : (
              <Form
                mutation={act}
                submit={`Void ${plural(labels, "label")}`}
                submitProps={{ variant: "danger" }}
                secondary={<DialogCancel />}
                onSubmit={(values) => act.mutate(values.text("reason"))}
              >
                <Field label="Reason" hint="Kept in the ledger.">
                  <Textarea name="reason" required />
                </Field>
              </Form>
            )}
          </div>
        )}
      </QueryView>
    </Dialog>
  );
}
