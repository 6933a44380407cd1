"use client";

import { useState } from "react";
import { TagInput } from "@/components/cases/tag-input";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/common/format";
import { spellTag } from "@/lib/common/tags";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import type { TagDialogProps } from "./view";

export function RenameDialog({ view, tag: from, onClose }: TagDialogProps) {
  const [task, property] = [view.task.task, view.modes.property];
  const [typed, setTyped] = useState("");
  const into = spellTag(typed);
  const inUse = useApiQuery("GET /tasks/{task}/tags", { task, property }).data?.tags;
  const casesOf = (tag: string) => inUse?.find((it) => it.tag === tag)?.cases;
  const [moving, joined] = [casesOf(from), casesOf(into)];
  // The server also knows the tags that are too rare to be listed, and those given since the list was read.
  const [refused, setRefused] = useState<string>();
  const merge = into !== from && (joined !== undefined || refused === into);
  const rename = useApiMutation(
    (reason: string) => api("POST /tasks/{task}/tag-renames", { task, property, from, into, merge, reason }),
    {
      success: ({ cases }) => `Changed the tag of ${plural(cases, "case")}`,
      onSuccess: onClose,
      onError: ({ code }) => code === "tag_exists" && setRefused(into),
    },
  );
  return (
    <Dialog open onOpenChange={onClose} title={`Rename or merge “${from}”`}>
      <Form
        mutation={rename}
        submit={merge ? "Merge" : "Rename"}
        secondary={<DialogCancel />}
        onSubmit={(values) => rename.mutate(values.text("reason"))}
      >
        <Field label="New name" hint="The name of another tag merges the two.">
          <TagInput
            name="into"
            {...{ task, property }}
            value={typed}
            onChange={(e) => setTyped(e.target.value)}
            required
          />
        </Field>
        {into && into !== from && rename.isIdle && (
          <Notice tone={merge ? "warn" : "neutral"}>
            {moving ? plural(moving, "case") : "Its cases"} will be tagged “{into}” instead
            {joined !== undefined && `, a tag that is on ${plural(joined, "case")} now`}.{" "}
            {merge && "The two cannot be parted again. "}No verdict changes.
          </Notice>
        )}
        <Field label="Reason" hint="It goes into the ledger.">
          <Input name="reason" autoComplete="off" required />
        </Field>
      </Form>
    </Dialog>
  );
}
