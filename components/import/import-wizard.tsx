"use client";

import { useState, type ReactNode } from "react";
import { ErrorNotice } from "@/components/ui/error-notice";
import { TouchstoneError } from "@/lib/client/error";
import { LIMITS } from "@/lib/common/limits";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import { useUrlFilters } from "@/lib/queries/url";
import type { ImportPreview, ImportProblem, Mapping, FileOptions } from "@/lib/schemas/import";
import { DropZone } from "./drop-zone";
import { FileCard } from "./file-card";
import { ImportProgress } from "./import-progress";
import { MappingForm } from "./mapping-form";
import { previewFile } from "./send-file";

type Chosen = { file: File; fileOptions: FileOptions };
type Draft = Chosen & { preview: ImportPreview; mapping: Mapping; usesSaved: boolean };

function draftOf(chosen: Chosen, preview: ImportPreview, usesSaved: boolean, task?: string): Draft {
  const { encoding, sheet, headerRow } = chosen.fileOptions;
  const start = usesSaved && preview.saved ? preview.saved.mapping : preview.mapping;
  // How this file's rows were chosen is asked afresh, whatever was said of the last one.
  const mapping = { ...start, task: task ?? start.task, encoding, sheet, headerRow, selection: undefined };
  return { ...chosen, preview, mapping, usesSaved: start !== preview.mapping };
}

/** Choose a file, check its columns, watch it go in. `children` show while no file is chosen. */
export function ImportWizard({ children }: { children: ReactNode }) {
  // A link from a task names it, and then the file goes there.
  // `from` names an earlier import, as one that was undone, whose mapping is to be corrected.
  const [{ task, from }] = useUrlFilters(["task", "from"]);
  const earlier = useApiQuery("GET /imports/{id}", from ? { id: from } : null).data;
  const [draft, setDraft] = useState<Draft | null>(null);
  const [startedId, setStartedId] = useState<string | null>(null);
  /** Those of the last try, which stay in view while they are mended. */
  const [problems, setProblems] = useState<ImportProblem[]>([]);
  const look = useApiMutation(
    async ({ file, fileOptions }: Chosen) => {
      if (file.size <= LIMITS.fileBytes) return previewFile(file, fileOptions);
      throw new TouchstoneError(413, "too_large", "A file may hold 2 GB. Split it, and import the parts one by one.");
    },
    {
      invalidate: false,
      onSuccess(preview, chosen) {
        const first = draftOf(chosen, preview, true, task);
        setDraft(earlier ? { ...first, mapping: earlier.mapping, usesSaved: false } : first);
        setProblems([]);
      },
    },
  );

  function startOver() {
    setDraft(null);
    setStartedId(null);
    look.reset();
  }

  if (!draft) {
    return (
      <>
        <DropZone
          onFile={(file) => look.mutate({ file, fileOptions: {} })}
          reading={look.isPending ? look.variables.file.name : undefined}
        />
        <ErrorNotice error={look.error} />
        {children}
      </>
    );
  }
  if (startedId) {
    const goBack = (found: ImportProblem[]) => {
      setProblems(found);
      setStartedId(null);
    };
    return <ImportProgress id={startedId} onBack={goBack} onStartOver={startOver} />;
  }

  const change = (changes: Partial<Mapping>) => setDraft({ ...draft, mapping: { ...draft.mapping, ...changes } });
  return (
    <>
      <FileCard
        {...draft}
        problems={problems.length ? problems : draft.preview.problems}
        busy={look.isPending}
        onRead={(fileOptions) => look.mutate({ file: draft.file, fileOptions })}
        onChange={change}
        onGuess={() => setDraft(draftOf(draft, draft.preview, false, task))}
        onStartOver={startOver}
      />
      <ErrorNotice error={look.error} />
      {draft.preview.rows > 0 && (
        <MappingForm {...draft} problems={problems} onChange={change} onStarted={setStartedId} />
      )}
    </>
  );
}
