import { quote } from "@/lib/common/problem";
import { listColumns, looseName, USUAL_NAMES } from "./columns";
import type { JsonStream } from "./json-stream";
import { FileFault, isRecord, type ReadOptions } from "./row";

/** The keys under which an API's answer, or an export, usually keeps its rows. */
export const WRAPPERS = new Set("data rows records items results cases examples traces scores".split(" "));

/**
 * Where a JSON document keeps its rows, and how:
 * - `usual`: a list, lists under WRAPPERS, or else the object itself
 * - `record`: the object itself, whatever lists it holds
 * - `list`: `[{a, b}]`, or `[[a, b]]`, whose names are `header` or else its first row
 * - `columns`: `{a: [], b: []}` or `{a: {key: 1}, b: {key: 2}}`
 * - `keyed`: `{key: {a, b}}`
 */
export type Layout = {
  kind: "usual" | "record" | "list" | "columns" | "keyed";
  path: string[];
  header?: string[];
  /** The path to a list of the rows' keys. */
  index?: string[];
  /** Set if the columns are the lists, and any other field is the same in every row. */
  onlyLists?: boolean;
  /** The paths of the other lists of objects, which are not read. */
  others?: string[];
};

/** The first of a value's members, to a few levels down. Of a list, only its first item is kept, or its first names. */
type Outline = { fields?: Map<string, Outline>; items?: unknown[] };

/** In a path, every item of a list. */
export const EACH = "*";

const USUAL: Layout = { kind: "usual", path: [] };

const MOST = { depth: 6, fields: 300, outlines: 20_000 };

/** Whether a mapped column is this field, or a path into it. */
export function liesIn(column: string, field: string) {
  const [path, name] = [looseName(column), looseName(field)];
  return path === name || path.startsWith(`${name}.`) || path.startsWith(`${name}[`);
}

/** How many of the mapped columns are among some names. With no mapping yet, an id, an input and an output stand in. */
export function matcher({ columns }: ReadOptions) {
  const { id, input, output } = USUAL_NAMES;
  const wanted = columns?.length ? columns.map((column) => [column]) : [id, input, output];
  return (names: string[]) =>
    wanted.filter((any) => any.some((column) => names.some((name) => liesIn(column, name)))).length;
}

/** Reads the document's first value, as far as it must to tell. */
export async function findLayout(json: JsonStream, options: ReadOptions): Promise<Layout> {
  const matches = matcher(options);
  const next = await json.peek();
  if (!options.rows && next !== "{" && next !== "[") return USUAL;
  const wanted = options.rows?.replace(/\[(\d+|\*)\]/g, ".$1").replace(/^\$?\./, "");
  const root: Outline = {};
  const settled = (path: string[], first: unknown) => {
    if (!wanted && !path.length) return true;
    if (!isRecord(first)) return false;
    if (wanted) return path.join(".") === wanted;
    const alone = matches([...root.fields!.keys()]) === 0;
    return alone && path.length === 1 && WRAPPERS.has(path[0]!) && matches(Object.keys(first)) > 1;
  };
  await outline(json, root, wanted, settled);
  const found = [...layoutsIn(root, [], matches)];
  const paths = found.filter(({ path }) => path.length).map(({ path }) => path.join("."));
  if (wanted) {
    const named = found.find(({ path, header }) =>
      [path, header && path.slice(0, -1)].some((it) => it?.join(".") === wanted),
    );
    if (named) return named;
    const hint = paths.length ? ` It has them at ${listColumns(paths)}.` : "";
    throw new FileFault(`The file has no list of rows at ${quote(options.rows!)}.${hint}`);
  }
  if (next === "[") return found.find(({ path }) => path.length) ?? USUAL;
  return choose(found, namesOf(root), matches);
}

type Found = Layout & { names: string[] };
type Matches = ReturnType<typeof matcher>;

function choose(found: Found[], own: string[], matches: Matches): Layout {
  if (found[0] && (!found[0].path.length || (found[0].header && found.length === 1))) return found[0];
  const most = Math.max(0, ...found.map(({ names }) => matches(names)));
  const best = found.filter(({ names }) => matches(names) === most);
  const wrapped = ({ kind, path, header }: Found) =>
    kind === "list" && !header && path.length === 1 && WRAPPERS.has(path[0]!);
  const named = own.includes("id") || own.includes("input");
  const isRow = matches(own) >= Math.max(most, named ? 0 : 2);
  if (isRow) return { kind: own.some((key) => WRAPPERS.has(key)) ? "record" : "usual", path: [] };
  if (!best.length || (best.some(wrapped) && !named)) return USUAL;
  const paths = (layouts: Found[]) => layouts.map(({ path }) => path.join("."));
  if (best.length === 1)
    return {
      ...best[0]!,
      others: paths(found.filter(({ path }) => !path.every((key, at) => key === best[0]!.path[at]))),
    };
  throw new FileFault(
    `The file has several lists that could be its rows: ${listColumns(paths(best))}. Name one as the list of rows (rows).`,
  );
}

const namesOf = ({ fields }: Outline) => [...(fields?.keys() ?? [])];
const areNumbers = (keys: string[]) => keys.every((key) => /^-?\d+$/.test(key));

/** Every place that could hold the rows, outer ones first, with the names that its rows would have. */
function* layoutsIn(value: Outline, path: string[], matches: Matches): Generator<Found> {
  const [first] = value.items ?? [];
  if (isRecord(first)) {
    const own: Found = { kind: "list", path, names: Object.keys(first) };
    yield own;
    // A list of runs, each with its own list of rows.
    for (const [key, inner] of Object.entries(first)) {
      const names = Array.isArray(inner) && isRecord(inner[0]) ? Object.keys(inner[0]) : [];
      const texts = names.filter((name) => !USUAL_NAMES.id.includes(looseName(name)));
      if (matches(texts) > 1 && matches(own.names) < 2) yield { kind: "list", path: [...path, EACH, key], names };
    }
  } else if (Array.isArray(first) && path.length) yield { kind: "list", path, names: first.map(String) };
  const fields = [...(value.fields ?? [])];
  const header = value.fields?.get("columns")?.items?.map(String);
  const data = fields.find(([key, { items }]) => key !== "columns" && key !== "index" && Array.isArray(items?.[0]));
  const index = value.fields?.get("index")?.items && [...path, "index"];
  if (header && data) return yield { kind: "list", path: [...path, data[0]], header, index, names: header };
  const table = fields.length > 1 && !value.items ? tableIn(fields, matches) : undefined;
  if (table) return yield { ...table, path };
  for (const [key, inner] of fields) yield* layoutsIn(inner, [...path, key], matches);
}

/** An object of columns, or of rows by their keys, as pandas and Hugging Face write them. */
function tableIn(fields: [string, Outline][], matches: Matches): Omit<Found, "path"> | undefined {
  const outer = fields.map(([key]) => key);
  if (fields.every(([, { items }]) => items)) {
    const firsts = fields.flatMap(([, { items }]) => items!.slice(0, 1));
    const inner = Math.max(0, ...firsts.filter(isRecord).map((it) => matches(Object.keys(it))));
    const wraps = fields.some(([key, { items }]) => WRAPPERS.has(key) && isRecord(items![0]));
    const plain = firsts.some((it) => !isRecord(it));
    return plain && matches(outer) >= (wraps ? inner + 1 : inner) ? { kind: "columns", names: outer } : undefined;
  }
  // A run's name or its settings may stand beside the columns.
  const lists = fields.filter(([, { items }]) => items?.length && !isRecord(items[0])).map(([key]) => key);
  if (lists.length > 2 && matches(lists) > 1 && matches(outer) === matches(lists)) {
    return { kind: "columns", names: outer, onlyLists: true };
  }
  if (!fields.every(([, inner]) => inner.fields?.size && !inner.items)) return undefined;
  const keys = fields.map(([, inner]) => namesOf(inner));
  const inner = keys[0]!;
  const alike = keys.every((it) => it.length === inner.length && it.every((key, at) => key === inner[at]));
  if (keys.every(areNumbers) && !areNumbers(outer)) return { kind: "columns", names: outer };
  const rowsInside = keys.every((it) => matches(it) > Math.max(1, matches(outer)));
  if (areNumbers(outer) || rowsInside) return { kind: "keyed", names: inner };
  if (!alike || inner.length < 2) return undefined;
  if (matches(outer) > matches(inner))
    return outer.length > 2 || inner.length > 3 ? { kind: "columns", names: outer } : undefined;
  const holdsLists = fields.some(([, it]) => [...it.fields!.values()].some(({ items }) => isRecord(items?.[0])));
  return holdsLists ? undefined : { kind: "keyed", names: inner };
}

/** Fills `root` until the value ends, a list settles the matter, or the file breaks off, as the start of one does. */
async function outline(
  json: JsonStream,
  root: Outline,
  wanted: string | undefined,
  settled: (path: string[], first: unknown) => boolean,
) {
  let outlines = 0;
  async function fill(into: Outline, path: string[]): Promise<boolean> {
    const next = await json.peek();
    const leadsOn = (inner: string[]) => `${wanted}.`.startsWith(`${inner.join(".")}.`);
    async function member(key: string) {
      const inner = [...path, key];
      const room = into.fields!.size < MOST.fields && path.length < MOST.depth && outlines++ < MOST.outlines;
      if (!room && !(wanted && leadsOn(inner))) return json.skip().then(() => false);
      into.fields!.set(key, {});
      return fill(into.fields!.get(key)!, inner);
    }
    if (next === "{") {
      into.fields = new Map();
      for await (const key of json.keys()) if (await member(key)) return true;
    } else if (next === "[") {
      [into.items, into.fields] = [[], new Map()];
      for await (const at of json.places()) {
        if (wanted && leadsOn([...path, String(at)])) {
          if (await member(String(at))) return true;
        } else if (at === 0 || (path.at(-1) === "columns" && at < MOST.outlines)) {
          into.items.push(await json.value());
          if (settled(path, into.items[0])) return true;
        } else await json.skip();
      }
    } else await json.skip();
    return false;
  }
  // The reading of the rows comes upon the same fault, and says in which row.
  await fill(root, []).catch((error: unknown) => {
    if (!(error instanceof FileFault) || (wanted && !root.fields?.size)) throw error;
  });
}
