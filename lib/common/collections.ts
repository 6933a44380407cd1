/** Map.groupBy, which Node 20 lacks. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) entry(groups, keyOf(item), () => []).push(item);
  return groups;
}

type Store<Key, Value> = { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown };

/** The value under a key, made if there is none. */
export function entry<Key, Value>(map: Store<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Keeps the `count` lowest of the items that it is offered, in room for twice as many. */
export class Lowest<T> {
  private kept: T[] = [];
  private bound = Infinity;

  constructor(
    private readonly count: number,
    private readonly rankOf: (item: T) => number,
  ) {}

  offer(item: T) {
    if (this.rankOf(item) >= this.bound || this.kept.push(item) < 2 * this.count) return;
    this.kept = this.items;
    this.bound = this.rankOf(this.kept.at(-1)!);
  }

  /** Lowest first. */
  get items() {
    return this.kept.sort((a, b) => this.rankOf(a) - this.rankOf(b)).slice(0, this.count);
  }
}
