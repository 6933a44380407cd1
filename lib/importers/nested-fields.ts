import { entry } from "@/lib/common/collections";
import type { ColumnProfile } from "@/lib/schemas/import";
import { unpackCell } from "./cell-json";
import { nameOfItem } from "./columns";
import { isRecord, type Cells } from "./row";

const MOST = { depth: 6, names: 30, items: 50, characters: 200 };

/** People come and go through a file, so a list of them is never read by the names in its first rows. */
const PEOPLE = /annotat|rater|review|label/i;

type Field = [path: string, value: unknown];

/**
 * The paths by which a preview lists the rows' fields. An object is listed whole and then field by field. A list of
 * objects is listed three ways, as `list[0].x`, `list[*].x` and `list.<an item's name>.x`, until `choose` has seen
 * what it holds.
 */
export class NestedFields {
  /** By its path, the names that a list's items have had, and its greatest length. */
  private readonly lists = new Map<string, { names: Set<string | undefined>; longest: number }>();

  *of(cells: Cells, prefix = "", depth = 1): Generator<Field> {
    for (const [key, value] of Object.entries(cells)) {
      if (value === undefined || !key) continue;
      const [path, inner] = [prefix + key, unpackCell(value)];
      yield [path, value];
      if (depth >= MOST.depth) continue;
      if (isRecord(inner)) yield* this.of(inner, `${path}.`, depth + 1);
      else if (Array.isArray(inner) && inner.some(isRecord)) yield* this.ofList(inner, path, depth + 1);
    }
  }

  private *ofList(list: unknown[], path: string, depth: number): Generator<Field> {
    for (const at of list.length > 1 ? [0, -1] : [0]) {
      const item = list.at(at);
      if (isRecord(item)) yield* this.of(item, `${path}[${at}].`, depth);
    }
    if (path.includes("[")) return;
    const items = list.slice(0, MOST.items).filter(isRecord);
    yield* acrossItems(items, `${path}[*].`, depth);
    const seen = entry(this.lists, path, () => ({ names: new Set<string | undefined>(), longest: 0 }));
    const names = items.map(nameOfItem);
    seen.longest = Math.max(seen.longest, items.length);
    for (const name of new Set(names).size < names.length ? [undefined] : names) {
      if (seen.names.size <= MOST.names) seen.names.add(name);
    }
    if (!this.isNamed(path)) return;
    for (const [at, item] of items.entries()) yield* this.of(item, `${path}.${names[at]}.`, depth);
  }

  /** Whether a list has much the same few names in every row, as a list of metrics does. */
  private isNamed(path: string) {
    const { names, longest } = this.lists.get(path)!;
    return !PEOPLE.test(path) && !names.has(undefined) && names.size <= Math.min(MOST.names, 3 * longest);
  }

  /** A place in a list does not say whose answer it holds, so answers go by their item's name, or else all together. */
  choose(columns: ColumnProfile[]) {
    const answers = new Set(columns.filter(holdsFewValues).map(({ name }) => name));
    const lists = [...this.lists.keys()];
    return columns.filter(({ name }) =>
      lists.every((path) => {
        if (name.startsWith(`${path}[*]`)) return !this.isNamed(path);
        if (name.startsWith(`${path}[`)) return !answers.has(name.replace(/\[-?\d\]/, "[*]"));
        return !name.startsWith(`${path}.`) || this.isNamed(path);
      }),
    );
  }
}

const holdsFewValues = ({ range, words }: ColumnProfile) =>
  range || (words.length <= 8 && words.some(({ count }) => count > 1) && words.every(({ word }) => word.length < 40));

/** Each field of the items, as the list of its values. */
function* acrossItems(items: Cells[], prefix: string, depth: number): Generator<Field> {
  const values = new Map<string, unknown[]>();
  for (const [key, value] of items.flatMap((item) => Object.entries(item))) entry(values, key, () => []).push(value);
  for (const [key, all] of values) {
    const inner = all.filter(isRecord);
    if (!inner.length) yield [prefix + key, all.map(shortened)];
    else if (depth < MOST.depth) yield* acrossItems(inner, `${prefix}${key}.`, depth + 1);
  }
}

const shortened = (value: unknown) =>
  typeof value === "string" ? value.slice(0, MOST.characters).toWellFormed() : value;
