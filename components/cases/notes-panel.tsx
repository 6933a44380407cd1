"use client";

import { Trash2, X } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { QueryView } from "@/components/ui/query-view";
import { Time } from "@/components/ui/time";
import { taskPath, withQuery } from "@/lib/common/paths";
import { typedTags } from "@/lib/common/tags";
import { labelledProperties } from "@/lib/queries/case-filters";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { CaseDetail } from "@/lib/schemas/case";
import type { CaseNotes } from "@/lib/schemas/notes";
import type { TaskDetail } from "@/lib/schemas/task";
import { PropertyChoice, TagInput } from "./tag-input";

type Props = { task: TaskDetail; item: Pick<CaseDetail, "id" | "erased"> };

export function NotesPanel({ task, item }: Props) {
  const mayWrite = useCan()("gold.manage") && !task.archived;
  const query = useApiQuery("GET /tasks/{task}/cases/{id}/notes", { task: task.task, id: item.id });
  const untag = useApiMutation(
    ({ property, tag }: CaseNotes["tags"][number]) =>
      api("POST /tasks/{task}/tags", { task: task.task, property, cases: [item.id], remove: [tag] }),
    { toastError: true },
  );
  const about = (property: string) => labelledProperties(task).length > 1 && ` · ${property}`;
  if (!mayWrite && !query.data?.notes.length && !query.data?.tags.length) return null;

  return (
    <Card
      title="Notes and tags"
      description="What is wrong here, in your words. Neither is a verdict."
      className="space-y-4"
    >
      <QueryView query={query}>
        {({ notes, tags }) => (
          <>
            <ul aria-label="Tags" className="flex flex-wrap gap-x-2 gap-y-1 empty:hidden">
              {tags.map((it) => (
                <li key={JSON.stringify(it)} className="flex max-w-full items-center">
                  <Link href={withQuery(taskPath(task.task, "cases"), it)} className="min-w-0">
                    <Badge tone="accent">
                      {it.tag}
                      {about(it.property)}
                    </Badge>
                  </Link>
                  {mayWrite && (
                    <Button
                      size="sm"
                      variant="ghost"
                      icon={X}
                      aria-label={`Remove the tag ${it.tag}`}
                      disabled={untag.isPending}
                      onClick={() => untag.mutate(it)}
                    />
                  )}
                </li>
              ))}
            </ul>
            <ul aria-label="Notes" className="space-y-3 empty:hidden">
              {notes.map(({ id, by, at, property, note }) => (
                <li key={id} className="flex items-start gap-2">
                  <div className="min-w-0 flex-1">
                    <p className="wrap-anywhere whitespace-pre-wrap">{note}</p>
                    <p className="text-muted text-xs">
                      {by} · <Time value={at} />
                      {about(property)}
                    </p>
                  </div>
                  {mayWrite && <DeleteNote task={task.task} id={item.id} note={String(id)} />}
                </li>
              ))}
            </ul>
          </>
        )}
      </QueryView>
      {mayWrite && <NoteForm task={task} item={item} />}
    </Card>
  );
}

function DeleteNote(at: { task: string; id: string; note: string }) {
  const remove = useApiMutation(() => api("DELETE /tasks/{task}/cases/{id}/notes/{note}", at));
  return (
    <Dialog
      title="Delete this note?"
      description="It cannot be brought back."
      trigger={<Button size="sm" variant="ghost" icon={Trash2} aria-label="Delete the note" />}
    >
      <Form
        mutation={remove}
        onSubmit={() => remove.mutate()}
        submit="Delete"
        submitProps={{ variant: "danger" }}
        secondary={<DialogCancel />}
      />
    </Dialog>
  );
}

function NoteForm({ task: detail, item: { id, erased } }: Props) {
  const { task } = detail;
  const [property, setProperty] = useState(labelledProperties(detail)[0]);
  const [note, setNote] = useState("");
  const [tags, setTags] = useState("");
  const add = typedTags(tags);
  const save = useApiMutation(async () => {
    // Tags go first: they can be sent again if the note is refused, and a note would be there twice.
    if (add.length) await api("POST /tasks/{task}/tags", { task, property, cases: [id], add });
    if (note.trim()) await api("POST /tasks/{task}/cases/{id}/notes", { task, id, property, note });
    setNote("");
    setTags("");
  });
  return (
    <Form
      className="space-y-3"
      mutation={save}
      onSubmit={() => save.mutate()}
      submit="Add"
      submitProps={{ variant: "secondary", disabled: !add.length && !note.trim() }}
    >
      <PropertyChoice task={detail} value={property} onChange={setProperty} />
      {!erased && (
        <Field label="Note">
          <Textarea name="note" rows={2} value={note} onChange={({ target }) => setNote(target.value)} />
        </Field>
      )}
      <Field label="Failure modes" hint="Tags, with commas between them.">
        <TagInput name="add" {...{ task, property }} value={tags} onChange={({ target }) => setTags(target.value)} />
      </Field>
    </Form>
  );
}
