"use client";

import { useQuery } from "@tanstack/react-query";
import { ProposeForm } from "@/components/governance/propose-dialog";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { QueryView } from "@/components/ui/query-view";
import { Term } from "@/components/ui/term";
import { plural } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { TaskDetail } from "@/lib/schemas/task";
import type { LabelSource } from "@/lib/schemas/void";
import { RateChanges } from "./rate-changes";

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

  return (
    <Dialog open size="xl" onOpenChange={onClose} title="Void these labels?" description={source.name}>
      <QueryView query={preview}>
        {({ labels, cases, evaluators, motionRequired }) => (
          <div className="space-y-4">
            <p>
              {plural(labels, "label")} on {plural(cases, "case")} would stop counting, and any label that they replaced
              would count again. They stay stored, and this cannot be undone.
            </p>
            <RateChanges task={task} evaluators={evaluators} />
            {motionRequired ? (
              <>
                <Notice tone="warn" title="A decision has cited these labels">
                  Voiding them takes a <Term id="motion">motion</Term> that the governors approve.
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
                <Field
                  label="Reason"
                  hint={
                    <>
                      Kept in the <Term id="ledger">ledger</Term>.
                    </>
                  }
                >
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
