import { delimitedRows } from "./delimited";
import { jsonDocument } from "./json-document";
import { jsonLines } from "./json-rows";
import { isParquet, parquetRows } from "./parquet";
import { rTableRows } from "./r-table";
import { FileFault, type ReadOptions, type Row, type Source } from "./row";
import { readHead, readRange, readText } from "./text";
import { xlsxRows } from "./xlsx";
import { isZip } from "./zip";

const KINDS_READ = "Import a CSV, TSV, xlsx, Parquet, JSON or JSONL file.";

/** Files that people send by mistake, by their first bytes. */
const WRONG_KINDS: [RegExp, string][] = [
  [/^%PDF-/, `This is a PDF. ${KINDS_READ}`],
  [/^(\x89PNG|\xFF\xD8\xFF|GIF8[79]a)/, `This is an image. ${KINDS_READ}`],
  [/^\xD0\xCF\x11\xE0/, "This is an old .xls workbook, or one with a password. Save it as xlsx or CSV."],
  [
    /^(\x1F\x8B|\x28\xB5\x2F\xFD|7z\xBC\xAF|Rar!|\xFD7zXZ|BZh\d1AY)/,
    "This file is compressed. Unpack it and import the file inside.",
  ],
  [/^(ARROW1\0|\xFF{4})/, "This is an Arrow or Feather file. Save it as Parquet."],
  [/^[^]{257}ustar(\0| {2}\0)/, "This is a tar archive. Unpack it and import its folder, or a zip of it."],
  [/^\s*```/, "The file starts with a code fence. Remove the ``` lines at its start and its end."],
  [/^\s*<(!doctype|html|\?xml)/i, `This is a web page or XML. ${KINDS_READ}`],
];

export async function refuseWrongKind(source: Source) {
  if (!source.size) throw new FileFault("The file is empty.");
  const start = (await readRange(source, 0, 265)).toString("latin1");
  const wrong = WRONG_KINDS.find(([signature]) => signature.test(start));
  if (wrong) throw new FileFault(wrong[1]);
}

/** Rows of any plain kind of file. The content says which, since names are often wrong or missing. */
export async function* tableRows(source: Source, options: ReadOptions): AsyncGenerator<Row> {
  if (await isZip(source)) return yield* xlsxRows(source, options);
  if (await isParquet(source)) return yield* parquetRows(source, options);
  const start = await readHead(source, options.encoding);
  const head = start.trimStart();
  const text = readText(source, options.encoding);
  const isJson = /^(\[\s*([{\]]|\[\s*["\d])|\{\s*["}])/.test(head) || /\.(json|jsonl|ndjson)$/i.test(source.name);
  if (!isJson) return yield* rTableRows(text, start, options) ?? delimitedRows(text, start, options);
  const [first = "", second = ""] = head.split(/[\r\n]+/, 2).map((line) => line.trim());
  const isLines = /\.(jsonl|ndjson)$/i.test(source.name) ? !/^(\[|\{$)/.test(first) : first.endsWith("}") && second;
  yield* isLines && !options.rows ? jsonLines(text) : jsonDocument(source, options);
}
