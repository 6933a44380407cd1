import { mappedColumns } from "@/lib/importers/columns";
import { accountsFor, carryOver } from "@/lib/importers/guess/edit-mapping";
import { findQuestions, settledBy } from "@/lib/importers/guess/find-questions";
import { guessMapping } from "@/lib/importers/guess/guess-mapping";
import { questionId } from "@/lib/importers/guess/question";
import type { FileOptions, ImportPreview, Mapping } from "@/lib/schemas/import";
import type { ChosenFiles } from "./choose-files";

export type Chosen = { file: ChosenFiles; fileOptions: FileOptions };

/** An import as the user has set it up so far. `settled` are the ids of the questions that have an answer. */
export type Draft = Chosen & { preview: ImportPreview; mapping: Mapping; settled: string[]; usesSaved: boolean };

export const newDraft = (chosen: Chosen, preview: ImportPreview): Draft => ({
  ...chosen,
  preview,
  mapping: preview.mapping,
  settled: preview.settled,
  usesSaved: preview.saved?.applied ?? false,
});

export function openQuestions({ preview, mapping, settled }: Draft) {
  const properties = mapping.task === preview.mapping.task ? preview.properties : [];
  return findQuestions({ columns: preview.columns, complete: preview.complete, mapping, properties }, settled);
}

/** A column that the user takes out is left out on purpose, and of one that they add they have said whose it is. */
export function edited(draft: Draft, changes: Partial<Mapping>, settles: string[] = []): Draft {
  const next = { ...draft.mapping, ...changes };
  const isUsed = accountsFor({ ...next, ignore: [] });
  const ignore = [...new Set([...(next.ignore ?? []), ...mappedColumns(draft.mapping)])].filter((it) => !isUsed(it));
  const added = (list: "verdicts" | "labels") =>
    next[list]?.filter(({ column }) => !draft.mapping[list]?.some((it) => it.column === column)) ?? [];
  const said = [...added("verdicts"), ...added("labels")];
  const settled = [...draft.settled, ...settles, ...said.map(({ column }) => questionId("who", column))];
  if (changes.property) settled.push("property");
  return { ...draft, mapping: { ...next, ignore: ignore.length ? ignore : undefined }, settled };
}

/** The same file read with other settings. What the user has chosen stays, as far as its columns are still there. */
export function reread(draft: Draft, chosen: Chosen, preview: ImportPreview): Draft {
  const fresh = newDraft(chosen, preview);
  if (!draft.preview.rows && draft.mapping === draft.preview.mapping) return fresh;
  // A setting under which no row can be read must not cost the user their work.
  const mapping = preview.rows ? carryOver(draft.mapping, preview.mapping, preview.columns) : draft.mapping;
  const settled = [...draft.settled, ...preview.settled];
  return {
    ...fresh,
    mapping: { ...mapping, task: draft.mapping.task },
    settled,
    usesSaved: draft.usesSaved || fresh.usesSaved,
  };
}

/** With the mapping of the last file like this one, which then answers the questions that it can. */
export function withSaved(draft: Draft): Draft {
  const { columns, saved } = draft.preview;
  const { task, property, selection } = draft.mapping;
  const mapping = { ...carryOver(saved!.mapping, draft.mapping, columns), task, selection };
  const settled = [...draft.settled, ...settledBy({ ...saved!.mapping, property: undefined }, columns)];
  return {
    ...draft,
    mapping: draft.preview.properties.length ? { ...mapping, property } : mapping,
    settled,
    usesSaved: true,
  };
}

export function guessedAfresh(draft: Draft): Draft {
  const { format, rows, columns } = draft.preview;
  const { task, property } = draft.mapping;
  const mapping = {
    ...guessMapping(format, draft.file.name, rows, columns),
    ...draft.fileOptions,
    format,
    task,
    property,
  };
  return { ...draft, mapping, settled: [], usesSaved: false };
}

/** With the mapping of an import that is being corrected. It may be what was wrong, so it answers no question. */
export function withEarlier(draft: Draft, earlier: Mapping): Draft {
  const mapping = { ...carryOver(earlier, draft.mapping, draft.preview.columns), task: earlier.task };
  return { ...draft, mapping, settled: ["property"], usesSaved: false };
}
