"use client";

import { useState, type ReactNode } from "react";
import { ErrorNotice } from "@/components/ui/error-notice";
import { TouchstoneError } from "@/lib/client/error";
import { LIMITS } from "@/lib/common/limits";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import { useUrlFilters } from "@/lib/queries/url";
import { fileOptionsSchema, type ImportProblem, type ImportQuestion, type Mapping } from "@/lib/schemas/import";
import {
  edited,
  guessedAfresh,
  newDraft,
  openQuestions,
  reread,
  withEarlier,
  withSaved,
  type Chosen,
  type Draft,
} from "./draft";
import { DropZone } from "./drop-zone";
import { FileCard } from "./file-card";
import { ImportProgress } from "./import-progress";
import { MappingForm } from "./mapping-form";
import { previewFile } from "./send-file";

/** Choose a file, check its columns, watch it go in. `children` show while no file is chosen. */
export function ImportWizard({ children }: { children: ReactNode }) {
  // A link from a task names it, and then the file goes there.
  // `from` names an earlier import, as one that was undone, whose mapping is to be corrected.
  const [{ task, from }] = useUrlFilters(["task", "from"]);
  const earlier = useApiQuery("GET /imports/{id}", from ? { id: from } : null).data;
  const [draft, setDraft] = useState<Draft | null>(null);
  /** The draft as it was before each answer. */
  const [beforeAnswers, setBeforeAnswers] = useState<Draft[]>([]);
  const [startedId, setStartedId] = useState<string | null>(null);
  /** Those of the last try, which stay in view while they are mended. */
  const [problems, setProblems] = useState<ImportProblem[]>([]);
  const look = useApiMutation(
    async ({ file, fileOptions }: Chosen) => {
      if (file.size <= LIMITS.fileBytes) return previewFile(file, { ...fileOptions, task: earlier?.task ?? task });
      throw new TouchstoneError(413, "too_large", "A file may hold 2 GB. Split it, and import the parts one by one.");
    },
    {
      invalidate: false,
      onSuccess(preview, chosen) {
        const first = newDraft(chosen, preview);
        setDraft((now) => (now ? reread(now, chosen, preview) : earlier ? withEarlier(first, earlier.mapping) : first));
        setBeforeAnswers([]);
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
          onFile={(file) => look.mutate({ file, fileOptions: fileOptionsSchema.strip().parse(earlier?.mapping ?? {}) })}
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

  const change = (changes: Partial<Mapping>) => setDraft(edited(draft, changes));
  const answer = ({ changes, settles }: ImportQuestion["answers"][number]) => {
    setBeforeAnswers([...beforeAnswers, draft]);
    setDraft(edited(draft, changes, settles));
  };
  const takeBack = () => {
    const before = beforeAnswers.at(-1)!;
    setDraft({
      ...before,
      mapping: { ...before.mapping, task: draft.mapping.task, selection: draft.mapping.selection },
    });
    setBeforeAnswers(beforeAnswers.slice(0, -1));
  };
  return (
    <>
      <FileCard
        {...draft}
        problems={problems.length ? problems : draft.preview.problems}
        busy={look.isPending}
        onRead={(fileOptions) => look.mutate({ file: draft.file, fileOptions })}
        onChange={change}
        onGuess={() => setDraft(guessedAfresh(draft))}
        onUseSaved={() => setDraft(withSaved(draft))}
        onStartOver={startOver}
      />
      <ErrorNotice error={look.error} />
      {draft.preview.rows > 0 && (
        <MappingForm
          {...draft}
          problems={problems}
          questions={openQuestions(draft)}
          onChange={change}
          onAnswer={answer}
          onBack={beforeAnswers.length ? takeBack : undefined}
          onStarted={setStartedId}
        />
      )}
    </>
  );
}
