import { entry as ensure } from "@/lib/common/collections";
import { giveWay } from "@/lib/common/give-way";
import { canonicalJson } from "@/lib/common/json";
import { quote } from "@/lib/common/problem";
import type { ImportProblem, Mapping } from "@/lib/schemas/import";
import type { NewCase } from "@/lib/schemas/ingest";
import { cellOf, isBlank, listColumns, looseName, mappedColumns } from "./columns";
import { inFile } from "./each-file";
import { liesIn } from "./json-layout";
import { rowMapper, type Entry } from "./map-row";
import { readRows } from "./read-rows";
import { repeatChecker } from "./repeats";
import { FileFault, type Row, type Source } from "./row";
import { PREVIEW_ROWS } from "./survey";

export const MOST_PROBLEMS = 100;

/** Entries are handed on in chunks that are quick to store, so that other requests get their turn. */
const CHUNK = { entries: 400, characters: 1_000_000 };
/** Rows read before other requests get a turn. A whole chunk would hold up the gate for longer than it may take. */
const ROWS_A_TURN = 16;

/** What a reading of a file has found so far. */
export class Findings {
  rows = 0;
  readonly problems: ImportProblem[] = [];
  private readonly counts = new Map<string, number>();

  note = (message: string) => {
    if (this.counts.size < 50 || this.counts.has(message))
      this.counts.set(message, (this.counts.get(message) ?? 0) + 1);
  };

  get notes() {
    return [...this.counts].map(([message, count]) => ({ message, count }));
  }
}

/** The entries of a file. It gives the same chunks on every reading, and stops once it has enough problems to report. */
export async function* readEntries(source: Source, mapping: Mapping, findings: Findings): AsyncGenerator<Entry[]> {
  const toEntry = rowMapper(mapping, findings.note);
  const admit = repeatChecker(mapping, findings.note);
  const remark = caseWatcher(findings.note);
  const columns = columnWatcher(mapping, findings);
  let [chunk, characters] = [[] as Entry[], 0];
  const report = (error: unknown, row?: number) => {
    if (!(error instanceof FileFault)) throw error;
    findings.problems.push(error.toProblem(row));
  };
  let whole = false;
  try {
    for await (const row of readRows(source, { ...mapping, columns: mappedColumns(mapping) })) {
      if (findings.problems.length >= MOST_PROBLEMS) break;
      if (++findings.rows % ROWS_A_TURN === 0) await giveWay();
      if (row.note) findings.note(row.note);
      try {
        if (row.fault) throw new FileFault(row.fault);
        if (row.skipped) continue;
        columns.watch(row);
        const entry = toEntry(row);
        if (entry.case) remark(entry.case);
        const content = canonicalJson([entry.case, entry.verdicts.map(({ given }) => given), entry.labels]);
        if (admit(entry, content, row)) chunk.push(entry);
        characters += content.length;
      } catch (error) {
        report(inFile(row.file, error), row.row);
      }
      if (chunk.length < CHUNK.entries && characters < CHUNK.characters) continue;
      yield chunk;
      [chunk, characters] = [[], 0];
    }
    whole = true;
  } catch (error) {
    report(error);
  }
  if (chunk.length) yield chunk;
  if (whole && !findings.rows) report(new FileFault("The file has no rows to import."));
  else if (whole) columns.finish();
}

/** Notes what is stored as given, and yet may be a slip. */
function caseWatcher(note: (message: string) => void) {
  const spellings = new Map<string, string>();
  return (found: NewCase) => {
    for (const field of ["input", "output"] as const) {
      if (isBlank(found[field])) note(`Rows with no ${field} were stored with an empty one.`);
    }
    for (const field of ["class", "scope", "worker"] as const) {
      const name = found[field];
      if (!name || spellings.size > 1_000) continue;
      const first = ensure(spellings, `${field} ${looseName(name).replace(/\.$/, "")}`, () => name);
      if (first !== name) note(`The ${field} is spelt both ${quote(first)} and ${quote(name)}. They count apart.`);
    }
  };
}

/** JSON has no header, so a misspelt column shows only when no row has had it. */
function columnWatcher(mapping: Mapping, findings: Findings) {
  const mapped = mappedColumns(mapping);
  const [missing, listed] = [new Set(mapped), new Set<string>()];
  const names = (columns: { column: string }[] = []) => new Set(columns.map(({ column }) => looseName(column)));
  const [verdicts, labels] = [names(mapping.verdicts), names(mapping.labels)];
  const reasons = new Set(mapping.labels?.flatMap(({ reason }) => (reason ? looseName(reason) : [])));
  const present = new Set<string>();
  return {
    watch({ cells, answers = [] }: Row) {
      for (const { column, person, technique } of answers) {
        const name = looseName(column);
        const read = person === undefined ? verdicts.has(name) || (technique && !mapping.verdicts) : labels.has(name);
        if (read || reasons.has(name)) continue;
        const [whose, where] = person === undefined ? ["Scores", "verdicts"] : ["People's answers", "labels"];
        findings.note(`${whose} named ${quote(column)} were left out, since the mapping's ${where} do not list them.`);
      }
      for (const name in cells) {
        if (listed.has(name) || listed.size > 1_000) continue;
        listed.add(name);
        if (findings.rows <= PREVIEW_ROWS || mapped.some((column) => liesIn(column, name))) continue;
        findings.note(`The column ${quote(name)} begins after the rows that a preview reads, and was left out.`);
      }
      if (!missing.size) return;
      for (const name of [...Object.keys(cells), ...answers.map(({ column }) => column)]) {
        if (present.size <= 40) present.add(name);
      }
      for (const column of missing) {
        const answered = answers.some((answer) => looseName(answer.column) === looseName(column));
        if (answered || cellOf(cells, column) !== undefined) missing.delete(column);
      }
    },
    finish() {
      if (!missing.size || !present.size) return;
      // Langfuse exports traces and scores apart, and one mapping serves both files.
      if (mapping.format === "langfuse") {
        for (const column of missing) findings.note(`This file has nothing named ${quote(column)}.`);
        return;
      }
      const message = (column: string) => `No row has ${quote(column)}. The rows have ${listColumns([...present])}.`;
      findings.problems.unshift(...[...missing].map((column) => ({ row: null, column, message: message(column) })));
    },
  };
}
