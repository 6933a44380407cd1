"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { toast } from "sonner";
import { Button } from "@/components/ui/button";
import { ErrorNotice, faultsOf } from "@/components/ui/error-notice";
import { Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { unlessStale } from "@/components/ui/stale-edit";
import type { TouchstoneError } from "@/lib/client/error";
import { plural } from "@/lib/common/format";
import { LIMITS } from "@/lib/common/limits";
import type { QueryOf } from "@/lib/queries/api-types";
import { upload } from "@/lib/queries/client";
import { useApiMutation, useDebounced } from "@/lib/queries/hooks";
import type { Declared } from "@/lib/schemas/task";
import { locate } from "./locate-in-yaml";

const declare = (yaml: string, query?: QueryOf<"POST /tasks">) =>
  upload("POST /tasks", new Blob([yaml], { type: "application/yaml" }), query);

function Faults({ error, yaml, onShow }: { error: TouchstoneError; yaml: string; onShow: (offset: number) => void }) {
  const faults = faultsOf(error);
  if (faults.length === 0) return <ErrorNotice error={error} />;
  const places = locate(
    yaml,
    faults.map(({ path }) => path ?? ""),
  );
  return (
    <Notice tone="bad" role="status" title={`${plural(faults.length, "fault")} to mend`}>
      <ul className="max-h-56 space-y-1 overflow-y-auto">
        {faults.map(({ path, message }, index) => (
          <li key={index} className="whitespace-pre-wrap">
            {path && (
              <button
                type="button"
                className="link mr-2 text-left font-mono text-xs"
                onClick={() => onShow(places[index]!.offset)}
              >
                line {places[index]!.line} {path}
              </button>
            )}
            {message}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

interface DeclarationEditorProps {
  initial: string;
  /** The task's latest version when the edit began, or 0 for a new task. */
  basedOn: number;
  /** What has changed since then, if anything has. Nothing can be saved while it shows. */
  stale?: ReactNode;
  submit: string;
  secondary?: ReactNode;
  onDeclared: (declared: Declared) => void;
}

/** A PAA declaration as YAML, checked by the server as it is typed. */
export function DeclarationEditor({ initial, basedOn, stale, submit, secondary, onDeclared }: DeclarationEditorProps) {
  const [yaml, setYaml] = useState(initial);
  const settled = useDebounced(yaml);
  const box = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const check = useQuery<Declared, TouchstoneError>({
    queryKey: ["dry-run", settled, basedOn],
    queryFn: () => declare(settled, { dryRun: true, basedOn }),
    enabled: settled.trim() !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const save = useApiMutation(() => declare(yaml, { basedOn }), { onSuccess: onDeclared });

  function change(text: string) {
    setYaml(text);
    save.reset();
  }

  async function load(file: File | undefined) {
    if (!file) return;
    if (file.size > LIMITS.declarationBytes) toast.error(`${file.name} is too large to be a declaration.`);
    else change(await file.text());
  }

  function show(offset: number) {
    box.current?.setSelectionRange(offset, offset);
    box.current?.focus();
  }

  return (
    <Form
      mutation={{ ...save, error: unlessStale(save.error, basedOn) }}
      onSubmit={() => save.mutate()}
      submit={submit}
      submitProps={{
        disabled: !save.isPending && (!!stale || (check.isError && [409, 422].includes(check.error.status))),
      }}
      secondary={
        <>
          <Button icon={FileUp} className="mr-auto" onClick={() => picker.current?.click()}>
            Open a file
          </Button>
          {secondary}
        </>
      }
    >
      <input
        ref={picker}
        type="file"
        hidden
        accept=".yaml,.yml,.json"
        onChange={(event) => load(event.target.files?.[0])}
      />
      <Field
        label="Declaration"
        hint="YAML or JSON, as the Progressive Autonomy Architecture defines it. Paste it, or drop a file here."
      >
        <Textarea
          ref={box}
          mono
          required
          rows={20}
          wrap="off"
          value={yaml}
          onChange={(event) => change(event.target.value)}
          onDrop={(event) => {
            if (event.dataTransfer.files.length > 0) event.preventDefault();
            void load(event.dataTransfer.files[0]);
          }}
        />
      </Field>
      {!save.isPending && stale}
      {check.error && !save.isPending && !stale && <Faults error={check.error} yaml={settled} onShow={show} />}
      {check.data &&
        check.isEnabled &&
        !stale &&
        yaml === settled &&
        !check.isPlaceholderData &&
        !check.error &&
        !save.error && (
          <Notice
            tone={check.data.waitsBecause ? "warn" : "good"}
            role="status"
            title={`Valid: ${check.data.task}, version ${check.data.version}`}
          >
            {check.data.waitsBecause
              ? `It will wait for a motion. ${check.data.waitsBecause}`
              : "It takes effect at once."}
          </Notice>
        )}
    </Form>
  );
}
