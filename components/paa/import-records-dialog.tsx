"use client";

import { Upload } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Fieldset } from "@/components/ui/choice";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input, Select } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { formatCount, humanize, plural } from "@/lib/common/format";
import { meaningOf } from "@/lib/importers/verdict-text";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { verdictValueSchema } from "@/lib/schemas/ingest";
import type { EvidenceRecord, PaaImport } from "@/lib/schemas/paa";
import { readRecordFile } from "./read-record-file";

const MEANINGS = [
  { value: "", label: "Choose…" },
  ...verdictValueSchema.options.map((value) => ({ value, label: humanize(value) })),
];

export function ImportRecordsDialog({ task }: { task: string }) {
  const [open, setOpen] = useState(false);
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      trigger={<Button icon={Upload}>Import records</Button>}
      title="Import PAA records"
      description="Evidence records become verdicts, or hand-picked labels if a person gave them. Operating records are kept as they are."
    >
      <ImportForm task={task} onDone={() => setOpen(false)} />
    </Dialog>
  );
}

function ImportForm({ task, onDone }: { task: string; onDone: () => void }) {
  const read = useApiMutation(async (files: File[]) => (await Promise.all(files.map(readRecordFile))).flat(), {
    invalidate: false,
  });
  const send = useApiMutation((body: PaaImport) => api("POST /tasks/{task}/paa", { task, ...body }), {
    success: ({ records }) =>
      `Imported ${plural(records.created, "record")}; ${formatCount(records.unchanged)} unchanged`,
    onSuccess: onDone,
  });
  const records = read.data ?? [];
  const said = [...new Set(records.map((it) => (it as Partial<EvidenceRecord> | null)?.verdict?.value))];
  const words = said.filter((value) => typeof value === "string");

  function submit(form: FormValues) {
    const values = Object.fromEntries(
      words.map((word, at) => [word, verdictValueSchema.parse(form.text(`word${at}`))]),
    );
    // The file's records go as they are: the server checks them, and says which is at fault.
    send.mutate({ records: records as PaaImport["records"], values, passAt: form.number("passAt") });
  }

  return (
    <Form
      mutation={send}
      onSubmit={submit}
      submit={records.length ? `Import ${plural(records.length, "record")}` : "Import"}
      submitProps={{ disabled: !records.length }}
      secondary={<DialogCancel />}
    >
      <Field label="Files" hint="JSON or JSON Lines, with up to 5,000 records in all." error={read.error?.message}>
        <Input
          type="file"
          multiple
          accept=".json,.jsonl,.ndjson"
          className="py-1 file:mr-3 file:font-medium"
          onChange={({ target }) => read.mutate([...(target.files ?? [])])}
        />
      </Field>
      {words.length > 0 && (
        <Fieldset label="What their verdicts mean">
          <div className="grid grid-cols-2 gap-3">
            {words.map((word, at) => (
              <Field key={word} label={word}>
                <Select name={`word${at}`} required options={MEANINGS} defaultValue={meaningOf(word)} />
              </Field>
            ))}
          </div>
        </Fieldset>
      )}
      {said.some((value) => typeof value === "number") && (
        <Field label="The lowest score that passes">
          <Input name="passAt" type="number" step="any" required />
        </Field>
      )}
    </Form>
  );
}
