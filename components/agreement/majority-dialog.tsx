"use client";

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { QueryView } from "@/components/ui/query-view";
import { Term } from "@/components/ui/term";
import { formatCount, plural } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { TaskDetail } from "@/lib/schemas/task";
import { RateChanges } from "./rate-changes";

type Subject = { task: TaskDetail; property: string };

export function MajorityDialog(subject: Subject) {
  const [open, setOpen] = useState(false);
  const trigger = <Button>Rule for the majority…</Button>;
  return (
    <Dialog size="xl" title="Rule for the majority?" open={open} onOpenChange={setOpen} trigger={trigger}>
      <MajorityForm {...subject} onDone={() => setOpen(false)} />
    </Dialog>
  );
}

function MajorityForm({ task, property, onDone }: Subject & { onDone: () => void }) {
  const request = { task: task.task, property };
  const preview = useQuery({
    queryKey: ["majority preview", request],
    queryFn: () => api("POST /tasks/{task}/majority-ruling/preview", request),
    gcTime: 0,
  });
  const rule = useApiMutation((reason: string) => api("POST /tasks/{task}/majority-ruling", { ...request, reason }), {
    success: ({ settled }) => `Settled ${plural(settled, "dispute")}`,
    onSuccess: onDone,
  });
  return (
    <QueryView query={preview}>
      {({ settled, fails, left, evaluators }) => (
        <div className="space-y-4">
          {settled > 0 && (
            <p>
              {plural(settled, "dispute")} would be settled as most people labelled them: {formatCount(settled - fails)}{" "}
              as pass and {formatCount(fails)} as fail. You can correct any of these rulings on its case.
            </p>
          )}
          {left > 0 && (
            <p>
              {plural(left, "dispute")} would be left to rule on one by one. A majority cannot settle a tie, a case that
              still waits for a reviewer, or one that another owner must rule on.
            </p>
          )}
          {settled > 0 && (
            <>
              <RateChanges task={task} evaluators={evaluators} />
              <Form
                mutation={rule}
                submit={`Settle ${plural(settled, "dispute")}`}
                secondary={<DialogCancel />}
                onSubmit={(values) => rule.mutate(values.text("reason"))}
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
            </>
          )}
        </div>
      )}
    </QueryView>
  );
}
