"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox, Fieldset } from "@/components/ui/choice";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { LongTable } from "@/components/ui/long-table";
import { Term } from "@/components/ui/term";
import { formatList } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { ClassReviewers } from "@/lib/schemas/review";

type Row = ClassReviewers["classes"][number];

/** Lets an owner give a class to the people who know it. It shows only for a task that has classes. */
export function ClassReviewersCard({ task }: { task: string }) {
  const { data } = useApiQuery("GET /tasks/{task}/review/classes", useCan()("samples.draw") ? { task } : null);
  const [editing, setEditing] = useState<Row | null>(null);
  const assign = useApiMutation(
    (row: Row) => api("PUT /tasks/{task}/review/classes", { task, ...row, was: editing! }),
    {
      onSuccess: () => setEditing(null),
    },
  );
  if (!data?.classes.length) return null;
  const names = ({ reviewers }: Row) => data.reviewers.filter(({ id }) => reviewers.includes(id)).map((it) => it.name);

  return (
    <Card
      title="Who reviews each class"
      description={
        <>
          A <Term id="class">class</Term> that names people is served only to them.
        </>
      }
      flush
    >
      <LongTable
        label="Reviewers by class"
        rows={data.classes}
        rowKey={(row) => row.class}
        columns={[
          { header: "Class", cell: (row) => row.class },
          {
            header: "Reviewers",
            cell: (row) => formatList(names(row)) || <span className="text-muted">Everyone</span>,
          },
          {
            header: "Change",
            hideHeader: true,
            align: "right",
            cell: (row) => (
              <Button size="sm" aria-label={`Assign ${row.class}`} onClick={() => setEditing(row)}>
                Assign
              </Button>
            ),
          },
        ]}
      />
      {editing && (
        <Dialog title={`Who reviews ${editing.class}`} open onOpenChange={() => setEditing(null)}>
          <Form
            mutation={assign}
            submit="Save"
            secondary={<DialogCancel />}
            onSubmit={(values) => assign.mutate({ class: editing.class, reviewers: values.all("reviewer") })}
          >
            <Fieldset
              label="Reviewers"
              hint="Name no one to open it to everyone, or at least as many as must label each case."
            >
              {data.reviewers.map(({ id, name }) => (
                <Checkbox
                  key={id}
                  name="reviewer"
                  value={id}
                  label={name}
                  defaultChecked={editing.reviewers.includes(id)}
                />
              ))}
            </Fieldset>
          </Form>
        </Dialog>
      )}
    </Card>
  );
}
