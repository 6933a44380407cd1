import { chatTurn } from "@/lib/common/chat-turn";
import { storedString } from "@/lib/schemas/stored";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

const STRING_START = /^"(?:[^"\\]|\\[^u]|\\u.{4})*/u;
/** A list or an object, as itself or saved as text. */
const MAY_BE_CHAT = /^(?:"(?: |\\[nrt])*)?[[{]/;
/** A case may take a megabyte, so only this many are held whole at once. */
const WHOLE_AT_ONCE = 25;

/** Stored JSON text that was cut at `cutAt`, as something to read: a string's own text, or else the JSON. */
export function preview(stored: string | null, cutAt: number) {
  if (stored === null) return "";
  const words = STRING_START.exec(stored)?.[0];
  return (words ? storedString(`${words}"`) : stored) + (stored.length >= cutAt ? "…" : "");
}

/** The stored JSON texts of a case, which are null once it has been erased. */
type Texts = { caseId: number; input: string | null; output: string | null };

/** Keeps both halves of a character that lies across the cut. */
const cut = (text: string, at: number) => text.slice(0, text.codePointAt(at - 1)! > 0xffff ? at + 1 : at);

function previewSide(stored: string | null, side: "input" | "output", cutAt: number) {
  if (stored === null) return null;
  const turn = MAY_BE_CHAT.test(stored) ? chatTurn(JSON.parse(stored), side) : null;
  const start = cut(turn ?? stored, cutAt);
  if (turn === null) return preview(start, cutAt);
  return start === turn ? turn : `${start}…`;
}

/**
 * Turns the texts of rows, which were read cut at `cutAt`, into something to read in a list. A chat shows its last
 * question and its last answer, so a text that may be one is read again to its end.
 */
export async function previewCases<Row extends Texts>(db: Tx, rows: Row[], cutAt: number): Promise<Row[]> {
  const needsEnd = (stored: string | null) => !!stored && stored.length >= cutAt && MAY_BE_CHAT.test(stored);
  const previewed: Row[] = [];
  for (let from = 0; from < rows.length; from += WHOLE_AT_ONCE) {
    const batch = rows.slice(from, from + WHOLE_AT_ONCE);
    const ids = batch.filter((it) => needsEnd(it.input) || needsEnd(it.output)).map(({ caseId }) => caseId);
    const whole = ids.length
      ? await db.query<Texts[]>`
          SELECT case_id AS "caseId", input, output FROM case_texts WHERE case_id = ANY(${arrayOf(ids, "int")})`
      : [];
    for (const row of batch) {
      const texts = ids.includes(row.caseId) ? whole.find(({ caseId }) => caseId === row.caseId) : row;
      const [input, output] = (["input", "output"] as const).map((it) => previewSide(texts?.[it] ?? null, it, cutAt));
      previewed.push({ ...row, input, output });
    }
  }
  return previewed;
}
