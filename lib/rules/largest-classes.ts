import { plural } from "@/lib/common/format";

/** How many classes a response or a screen lists for their size alone. */
export const LISTED_CLASSES = 50;

type Choice<Item> = {
  sizeOf: (item: Item) => number;
  /** A class in trouble is listed however small it is. */
  isInTrouble?: (item: Item) => boolean;
  most?: number;
};

/** Parts classes into those to list and the rest, which are shown as one. Both keep their order, which also breaks ties. */
export function largestClasses<Item>(items: Item[], { sizeOf, isInTrouble, most = LISTED_CLASSES }: Choice<Item>) {
  if (items.length <= most) return { listed: items, rest: [] };
  const sized = items.map((item) => ({ item, size: sizeOf(item) })).sort((a, b) => b.size - a.size);
  const largest = new Set(sized.slice(0, most).map(({ item }) => item));
  const [listed, rest]: [Item[], Item[]] = [[], []];
  for (const item of items) (largest.has(item) || isInTrouble?.(item) ? listed : rest).push(item);
  return { listed, rest };
}

export const otherClassesName = (count: number) => plural(count, "other class", "other classes");
