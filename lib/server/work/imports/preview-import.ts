import { accountsFor, carryOver, fitsFile } from "@/lib/importers/guess/edit-mapping";
import { looksLikeJudgement } from "@/lib/importers/guess/column-values";
import { findQuestions, settledBy } from "@/lib/importers/guess/find-questions";
import { guessMapping } from "@/lib/importers/guess/guess-mapping";
import { guessFormat } from "@/lib/importers/read-rows";
import { FileFault, type Source } from "@/lib/importers/row";
import { surveyFile } from "@/lib/importers/survey";
import { sheetNames } from "@/lib/importers/xlsx";
import { isZip } from "@/lib/importers/zip";
import { reaches } from "@/lib/rules/permissions";
import type { ColumnProfile, ImportPreview, Mapping, PreviewRequest } from "@/lib/schemas/import";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { mappingOf, withinReach } from "./find-imports";
import { deleteUpload, openUpload, storeUpload, type IncomingFile } from "./upload";

export const previewImport = operation(
  "imports.run",
  async (context, { mapping: request, file }: { mapping: PreviewRequest; file: IncomingFile }) => {
    const upload = await storeUpload(context, file);
    try {
      return await preview(context, openUpload(context.db, upload), request);
    } finally {
      await deleteUpload(context.db, upload.id);
    }
  },
);

/** Falls back on a fault in the file, which `surveyFile` finds again and reports. */
const unlessFaulty = <T>(work: Promise<T>, otherwise: T) =>
  work.catch((error: unknown) => (error instanceof FileFault ? otherwise : Promise.reject(error)));

async function preview(
  context: Context,
  source: Source,
  { partial, ...given }: PreviewRequest,
): Promise<ImportPreview> {
  const format = given.format ?? (await unlessFaulty(guessFormat(source, given.encoding), "table"));
  const { rows, complete, columns, problems } = await surveyFile(source, { ...given, format });
  const guess = { ...guessMapping(format, source.name, rows, columns), ...given, format };
  const saved = await savedMapping(context, guess, columns);
  const properties = await measuredProperties(context, guess.task);
  // A saved property says what a file is about only where the task is new, or has that property.
  const remembered = saved?.applied ? saved.mapping : undefined;
  const known = [remembered?.property, guess.property].find(
    (it) => it && (!properties.length || properties.includes(it)),
  );
  const mapping = {
    ...(remembered ? carryOver(remembered, guess, columns) : guess),
    property: known ?? properties[0]!,
    ...given,
  };
  const answered = { ...remembered, property: remembered?.task === mapping.task ? remembered.property : undefined };
  const settled = [...settledBy(answered, columns), ...settledBy(given, columns)];
  return {
    format,
    rows,
    complete: complete && !partial,
    sheets: format === "table" && (await isZip(source)) ? await unlessFaulty(sheetNames(source), []) : [],
    columns,
    mapping,
    questions: findQuestions({ columns, complete: complete && !partial, mapping, properties }, settled),
    settled,
    properties,
    saved,
    // The start of a file ends in the middle of a row, which is no fault of the file.
    problems: partial && rows ? problems.slice(0, -1) : problems,
  };
}

/** What a task has judges or people for, with what people label first. */
async function measuredProperties({ db, actor }: Context, name: string) {
  const task = reaches(actor, name) ? await loadTask(db, name) : null;
  const evaluators = task?.state.declaration.evaluators ?? [];
  const measured = evaluators.filter(({ technique }) => technique !== "deterministic");
  const people = measured.filter(({ technique }) => technique === "human");
  return [...new Set([...people, ...(measured.length ? measured : evaluators)].map(({ property }) => property))];
}

/**
 * The mapping of the latest import that fits a file, from the same task if there is one. Another task's is applied only
 * if it knows every judgement in the file: columns of the same names may mean something else in another kind of file.
 */
async function savedMapping({ db, actor }: Context, guess: Mapping, columns: ColumnProfile[]) {
  const recent = await db.orm.import.findMany({
    where: { ...withinReach(actor), status: "done" },
    orderBy: { seq: "desc" },
    take: 100,
    select: { mapping: true, fileName: true, createdAt: true },
  });
  const fitting = recent
    .map((row) => ({ fileName: row.fileName, createdAt: row.createdAt.toISOString(), mapping: mappingOf(row) }))
    .filter(({ mapping }) => mapping.format === guess.format && fitsFile(mapping, columns));
  const found = fitting.find(({ mapping }) => mapping.task === guess.task) ?? fitting[0];
  if (!found) return null;
  const isKnown = accountsFor(found.mapping);
  const applied =
    found.mapping.task === guess.task || columns.every((it) => isKnown(it.name) || !looksLikeJudgement(it));
  // What was vouched for about one file is not said of the next.
  const verdicts = found.mapping.verdicts?.map((spec) => ({ ...spec, unseen: undefined }));
  return { ...found, mapping: { ...found.mapping, verdicts, selection: undefined, holdoutShare: undefined }, applied };
}
