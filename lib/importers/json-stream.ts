import { parseJson } from "@/lib/common/json";
import { LIMITS } from "@/lib/common/limits";
import { isProblem, quote } from "@/lib/common/problem";
import { FileFault, ROW_BYTES, ROW_TOO_LARGE } from "./row";

// Streaming parsers round long ids and refuse Python's NaN. So this only finds where each value of a large document
// starts and ends, and leaves the parsing to `parseJson`.

const NOT_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity/gs;
const toValidJson = (token: string) => (token === "NaN" ? "null" : token.startsWith('"') ? token : `"${token}"`);

/** One record of a file. A bare NaN reads as null, and a bare Infinity as that word. */
export function parseRecord(text: string, row?: number): unknown {
  try {
    return parseJson(/NaN|Infinity/.test(text) ? text.replace(NOT_FINITE, toValidJson) : text, LIMITS.jsonDepth + 1);
  } catch (error) {
    if (!isProblem(error) && !(error instanceof RangeError)) throw error;
    throw new FileFault(error.message, row ? { row } : {});
  }
}

/** What a text holds if it is a JSON object, list or string. Anything else is left as it is. */
export function parseJsonText(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[{["]/.test(value)) return value;
  try {
    return parseRecord(value);
  } catch (error) {
    if (error instanceof FileFault) return value;
    throw error;
  }
}

const CUT_OFF = "The file ends in the middle of its JSON. It may have been cut off.";

/** Moves through a JSON document that need not fit in memory. */
export class JsonStream {
  private text = "";
  private at = 0;
  private passed = 0;
  /** The row that a fault is laid to. */
  row: number | undefined;

  constructor(private readonly pieces: AsyncIterator<string>) {}

  /** How many characters have been read. */
  get position() {
    return this.passed + this.at;
  }

  /** The next character that is not white space, or "" at the end of the file. */
  async peek(): Promise<string> {
    const visible = /\S/g;
    do {
      visible.lastIndex = this.at;
      const found = visible.exec(this.text);
      if (found) return this.text[(this.at = found.index)]!;
    } while (await this.refill());
    return "";
  }

  async value(): Promise<unknown> {
    const parts: string[] = [];
    let length = 0;
    await this.scan((part) => {
      if ((length += part.length) > ROW_BYTES) throw this.fault(ROW_TOO_LARGE);
      parts.push(part);
    });
    return parseRecord(parts.join(""), this.row);
  }

  skip() {
    return this.scan(() => {});
  }

  /** Each key of the object that comes next. The caller reads or skips the value of each. */
  async *keys(): AsyncGenerator<string> {
    const members = this.members("{", "}");
    while (!(await members.next()).done) {
      if ((await this.peek()) !== '"') await this.expect('"');
      const key = (await this.value()) as string;
      await this.expect(":");
      yield key;
    }
  }

  /** The place of each value in the list that comes next. The caller reads or skips each. */
  async *places(): AsyncGenerator<number> {
    const members = this.members("[", "]");
    for (let at = 0; !(await members.next()).done; at++) yield at;
  }

  /** Each value of the list that comes next, numbered on from `after`. */
  async *items(after = 0): AsyncGenerator<{ row: number; value: unknown }> {
    const members = this.members("[", "]");
    while (!(await members.next()).done) {
      this.row = ++after;
      yield { row: after, value: await this.value() };
    }
    this.row = undefined;
  }

  async end() {
    const next = await this.peek();
    if (next) throw this.fault(`The JSON has ended, and the file goes on with ${this.excerpt()}.`);
  }

  private async *members(open: string, close: string) {
    await this.expect(open);
    while ((await this.peek()) !== close) {
      yield;
      if ((await this.peek()) !== close) await this.expect(",");
    }
    this.at++;
  }

  private async expect(char: string) {
    const next = await this.peek();
    if (!next) throw this.fault(CUT_OFF);
    if (next !== char) throw this.fault(`This is not valid JSON: expected ${char} at ${this.excerpt()}.`);
    this.at++;
  }

  /** Passes over one value, and hands its text to `keep` in parts. */
  private async scan(keep: (part: string) => void) {
    const first = await this.peek();
    const bare = !'{["'.includes(first);
    const marks = bare ? /[\s,\]}]/g : /[\\"{}[\]]/g;
    let [depth, inString, from] = [0, false, this.at];
    for (;;) {
      marks.lastIndex = from;
      for (let found; (found = marks.exec(this.text));) {
        const mark = found[0];
        if (mark === "\\") from = ++marks.lastIndex;
        else if (mark === '"') inString = !inString;
        else if (!inString) depth += mark === "{" || mark === "[" ? 1 : -1;
        if (inString || depth > 0) continue;
        const end = bare ? found.index : found.index + 1;
        keep(this.text.slice(this.at, end));
        this.at = end;
        return;
      }
      keep(this.text.slice(this.at));
      // A backslash at the very end escapes the first character of the next piece.
      from = Math.max(0, from - this.text.length);
      if (!(await this.refill())) throw this.fault(CUT_OFF);
    }
  }

  private async refill() {
    const { done, value } = await this.pieces.next();
    this.passed += this.text.length;
    [this.text, this.at] = [done ? "" : value, 0];
    return !done;
  }

  private excerpt = () => quote(this.text.slice(this.at, this.at + 30));
  private fault = (message: string) => new FileFault(message, this.row ? { row: this.row } : {});
}
