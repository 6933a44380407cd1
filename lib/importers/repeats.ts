import { canonicalJson } from "@/lib/common/json";
import { quote } from "@/lib/common/problem";
import type { Mapping } from "@/lib/schemas/import";
import type { Entry } from "./map-row";
import { FileFault, type Row } from "./row";
import { fingerprint, SeenIds } from "./seen-ids";

const REPEATED = "Rows that repeat an earlier row were read once.";

const rowNamed = ({ file }: Entry, row: number) => `Row ${row}${file ? " of this or an earlier file" : ""}`;

/** Tells whether an entry is new to the file, and throws if it contradicts an earlier one, however far back. */
export function repeatChecker(mapping: Mapping, note: (message: string) => void) {
  const seen = new SeenIds();
  const rowPerRater = mapping.labels?.some(({ rater }) => rater);

  function conflict(entry: Entry, row: number) {
    const advice = rowPerRater ? "" : " If each person has a row, name the column that tells them apart (rater).";
    const message = `${rowNamed(entry, row)} has the id ${quote(entry.id)} too, with other content. Give each case its own id.`;
    return new FileFault(message + (entry.labels.length ? advice : ""), { column: mapping.id ?? null });
  }

  function admitScore(entry: Entry, print: number) {
    const [voice] = [...entry.verdicts.map(({ given }) => given.evaluator), ...entry.labels.map(({ rater }) => rater)];
    if (!voice) return false;
    entry.caseInFile = seen.has(entry.id);
    const earlier = seen.meet(`${entry.id}\0${voice}`, print, entry.row);
    if (earlier && !earlier.same) note("Where a case had one score several times, the first in the file was kept.");
    return !earlier;
  }

  /** A case's first row stores it. Its other rows must agree with that one, and each adds a person's label. */
  function admitRaterRow(entry: Entry) {
    const earlier = seen.meet(
      entry.id,
      fingerprint(canonicalJson(entry.case && sharedByRaters(entry.case))),
      entry.row,
    );
    if (earlier && !earlier.same) throw conflict(entry, earlier.row);
    if (earlier && entry.case) Object.assign(entry, { case: null, caseInFile: true });
    const isNew = (voice: string, column: string, answer: unknown, who: string) => {
      const said = seen.meet(`${entry.id}\0${voice}`, fingerprint(canonicalJson(answer)), entry.row);
      if (!said || said.same) return !said;
      throw new FileFault(
        `${rowNamed(entry, said.row)} has another answer from ${who} for this case. Keep one of them.`,
        {
          column,
        },
      );
    };
    entry.verdicts = entry.verdicts.filter(({ given, column }) => isNew(given.evaluator, column, given, "this judge"));
    entry.labels = entry.labels.filter((it) =>
      isNew(`${it.property}\0${it.rater}`, it.column, it.verdict, "this person"),
    );
    return !earlier || entry.verdicts.length + entry.labels.length > 0;
  }

  function admitRow(entry: Entry, print: number) {
    let earlier = seen.meet(entry.id, print, entry.row);
    if (earlier && !earlier.same && entry.case && entry.byText) {
      // With no ids, the same text judged otherwise can only be another case.
      entry.id = entry.case.id = `${entry.id}-${print.toString(16)}`;
      entry.byText = undefined;
      earlier = seen.meet(entry.id, print, entry.row);
    }
    if (earlier?.same) note(REPEATED);
    if (!earlier || earlier.same) return !earlier;
    throw conflict(entry, earlier.row);
  }

  return (entry: Entry, content: string, row: Row) => {
    if (row.joins) return admitScore(entry, fingerprint(content));
    if (entry.byText) {
      const { input, output } = entry.byText.case;
      const first = seen.meet(`\0${canonicalJson([input, output])}`, fingerprint(entry.id), entry.row);
      entry.byText.exact = Boolean(first && !first.same);
    }
    return rowPerRater ? admitRaterRow(entry) : admitRow(entry, fingerprint(content));
  };
}

/** In a row for each person, the time and the metadata are often that person's, so only the first row's are kept. */
export const sharedByRaters = <Content extends object>(content: Content) => ({
  ...content,
  occurredAt: undefined,
  metadata: undefined,
});
