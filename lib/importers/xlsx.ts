import { posix } from "node:path";
import { SaxesParser } from "saxes";
import { quote } from "@/lib/common/problem";
import { DAY_MS } from "@/lib/common/time";
import { listColumns, looseName } from "./columns";
import { gridRows, type Line } from "./grid";
import { FileFault, ROW_BYTES, ROW_TOO_LARGE, type ReadOptions, type Source } from "./row";
import { readText } from "./text";
import { openArchive, type Archive } from "./zip";

// ExcelJS, which writes our workbooks, either holds a whole one in memory or spools it to temporary files with no
// limit on what it unpacks. Reading the values of one sheet takes little enough to do here.

const SHARED_TEXT_BYTES = 256 * 1024 * 1024;
const MOST_SHEETS = 20;
const MOST_COLUMNS = 16_384;

type Attributes = Record<string, string | undefined>;
type Handlers = {
  open?(tag: string, attributes: Attributes): void;
  /** `text` is what the element holds, if it holds no other element. */
  close?(tag: string, text: string): void;
};

/** Parses a part of the workbook, pausing after each piece so that the caller can hand on what it has gathered. */
async function* parseXml(part: Source, { open, close }: Handlers): AsyncGenerator<void> {
  const parser = new SaxesParser();
  const local = (name: string) => name.slice(name.indexOf(":") + 1);
  let [text, sinceTag, depth] = ["", 0, 0];
  parser.on("opentag", ({ name, attributes }) => {
    if (++depth > 64) parser.fail("it is nested too deep");
    [text, sinceTag] = ["", 0];
    open?.(local(name), attributes);
  });
  parser.on("closetag", ({ name }) => {
    depth--;
    close?.(local(name), text);
  });
  parser.on("text", (more) => (text += more));
  parser.on("cdata", (more) => (text += more));
  parser.on("error", ({ message }) => {
    throw new FileFault(`The workbook is damaged (${part.name}: ${message.slice(0, 120)}).`);
  });
  for await (const piece of readText(part)) {
    if ((sinceTag += piece.length) > ROW_BYTES) throw new FileFault(ROW_TOO_LARGE);
    parser.write(piece);
    yield;
  }
  parser.close();
}

async function readPart(archive: Archive, name: string, handlers: Handlers, limit = ROW_BYTES) {
  if ((archive.sizeOf(name) ?? 0) > limit) {
    throw new FileFault(`The workbook's ${name} unpacks to more than ${limit / 1024 / 1024} MB. Save it as CSV.`);
  }
  const pieces = parseXml(archive.open(name), handlers);
  while (!(await pieces.next()).done);
}

async function readWorkbook(archive: Archive) {
  if (archive.sizeOf("xl/workbook.xml") === undefined) {
    const hint = archive.names.some((name) => name.startsWith("_journal/") || name === "header.json")
      ? "It looks like an Inspect log: set the format to inspect."
      : "Unpack it and import the file inside, or save it as xlsx or CSV.";
    throw new FileFault(`This is a zip archive, but no xlsx workbook. ${hint}`);
  }
  const parts: { id?: string; type: string; path: string }[] = [];
  await readPart(archive, "xl/_rels/workbook.xml.rels", {
    open(tag, { Id, Type = "", Target = "" }) {
      if (tag !== "Relationship") return;
      parts.push({ id: Id, type: posix.basename(Type), path: posix.resolve("/xl", Target).slice(1) });
    },
  });
  const sheets: { name: string; path: string; hidden: boolean }[] = [];
  let from1904 = false;
  await readPart(archive, "xl/workbook.xml", {
    open(tag, attributes) {
      if (tag === "workbookPr") from1904 = ["1", "true"].includes(attributes.date1904 ?? "");
      if (tag !== "sheet") return;
      const id = Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1];
      const part = parts.find((it) => it.id === id && it.type === "worksheet");
      const hidden = (attributes.state ?? "visible") !== "visible";
      if (part) sheets.push({ name: attributes.name ?? "", path: part.path, hidden });
    },
  });
  const pathOf = (type: string) => parts.find((it) => it.type === type)?.path;
  return { sheets, from1904, strings: pathOf("sharedStrings"), styles: pathOf("styles") };
}

/** Characters that XML cannot hold are written as _x000D_. */
const unescape = (text: string) =>
  text.replace(/_x([0-9A-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

async function readStrings(archive: Archive, path?: string) {
  const strings: string[] = [];
  let [current, phonetic] = ["", false];
  const handlers: Handlers = {
    open: (tag) => void (phonetic ||= tag === "rPh"),
    close(tag, text) {
      if (tag === "t" && !phonetic) current += text;
      else if (tag === "rPh") phonetic = false;
      else if (tag === "si") {
        strings.push(unescape(current));
        current = "";
      }
    },
  };
  if (path) await readPart(archive, path, handlers, SHARED_TEXT_BYTES);
  return strings;
}

const isDateFormat = (id: number, code?: string) =>
  code === undefined
    ? (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
    : /[dy]/i.test(code.slice(0, 255).replace(/"[^"]*"|\[[^\]]*\]|\\./g, ""));

/** For each cell style, whether it shows a number as a date, and to how many digits it pads one, as in 007. */
async function readStyles(archive: Archive, path?: string) {
  const codes = new Map<number, string | undefined>();
  const styles: { date: boolean; digits: number }[] = [];
  let inCellStyles = false;
  const handlers: Handlers = {
    open(tag, { numFmtId, formatCode }) {
      const [id, code] = [Number(numFmtId), codes.get(Number(numFmtId))];
      if (tag === "numFmt" && !codes.has(id)) codes.set(id, formatCode);
      else if (tag === "cellXfs") inCellStyles = true;
      else if (tag === "xf" && inCellStyles) {
        styles.push({ date: isDateFormat(id, code), digits: code && /^0{2,30}$/.test(code) ? code.length : 0 });
      }
    },
    close: (tag) => void (inCellStyles &&= tag !== "cellXfs"),
  };
  if (path) await readPart(archive, path, handlers);
  return styles;
}

const columnIndex = (reference: string) =>
  [...reference.replace(/\d+$/, "")].reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 64, 0) - 1;

type Shared = { strings: string[]; styles: Awaited<ReturnType<typeof readStyles>>; from1904: boolean };

async function* readLines(sheet: Source, { strings, styles, from1904 }: Shared): AsyncGenerator<Line> {
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);

  /** Every value comes out as the text that CSV would hold, so that both kinds of file give the same cases. */
  function valueOf({ t: type, s: style }: Attributes, text: string) {
    if (text === "") return text;
    if (type === "s") return strings[Number(text)] ?? "";
    if (type === "b") return text === "1" ? "TRUE" : "FALSE";
    if (type && type !== "n") return unescape(text);
    const { date, digits } = styles[Number(style ?? 0)] ?? { date: false, digits: 0 };
    if (date) return new Date(epoch + Math.round(Number(text) * DAY_MS)).toJSON() ?? text;
    return /^\d+$/.test(text) ? text.padStart(digits, "0") : String(Number(text));
  }

  const ready: Line[] = [];
  let line: Line = { row: 0, values: [] };
  let [cell, content, length, phonetic] = [{} as Attributes, "", 0, false];
  const pieces = parseXml(sheet, {
    open(tag, attributes) {
      if (tag === "c") [cell, content] = [attributes, ""];
      else if (tag === "rPh") phonetic = true;
      else if (tag === "row") {
        line = { row: /^\d{1,7}$/.test(attributes.r ?? "") ? Number(attributes.r) : line.row + 1, values: [] };
        length = 0;
      }
    },
    close(tag, text) {
      if (tag === "v" || (tag === "t" && !phonetic)) {
        if ((length += text.length) > ROW_BYTES) throw new FileFault(ROW_TOO_LARGE, { row: line.row });
        content += text;
      } else if (tag === "rPh") phonetic = false;
      else if (tag === "row") ready.push(line);
      else if (tag === "c") {
        const at = cell.r ? columnIndex(cell.r) : line.values.length;
        if (!(at >= 0 && at < MOST_COLUMNS)) throw new FileFault("The workbook is damaged.", { row: line.row });
        line.values[at] = valueOf(cell, content);
      }
    },
  });
  while (!(await pieces.next()).done) yield* ready.splice(0);
}

/** The rows of the sheet that is asked for, or else of the first visible one that has rows under the mapped columns. */
export async function* xlsxRows(source: Source, options: ReadOptions) {
  const archive = await openArchive(source);
  const { sheets, from1904, ...paths } = await readWorkbook(archive);
  const { sheet: wanted } = options;
  const candidates = sheets.filter(({ name, hidden }) => (wanted ? looseName(name) === looseName(wanted) : !hidden));
  if (!candidates.length) {
    const names = listColumns(sheets.map(({ name }) => name)) || "none";
    throw new FileFault(`The workbook has no sheet ${wanted ? quote(wanted) : "to read"}. It has ${names}.`);
  }
  const [strings, styles] = [await readStrings(archive, paths.strings), await readStyles(archive, paths.styles)];
  let firstFault: FileFault | undefined;
  for (const { name, path } of candidates.slice(0, MOST_SHEETS)) {
    const rows = gridRows(readLines(archive.open(path), { strings, styles, from1904 }), options, { fullRows: false });
    const first = await rows.next().catch((error: unknown) => {
      if (!(error instanceof FileFault)) throw error;
      firstFault ??= new FileFault(`On the sheet ${quote(name)}: ${error.message}`, error.place);
    });
    if (!first || first.done) continue;
    const note = candidates.length > 1 ? `Of the workbook's sheets, only ${quote(name)} was read.` : undefined;
    yield { ...first.value, note };
    return yield* rows;
  }
  if (firstFault) throw firstFault;
}

export async function sheetNames(source: Source): Promise<string[]> {
  return (await readWorkbook(await openArchive(source))).sheets.map(({ name }) => name);
}
