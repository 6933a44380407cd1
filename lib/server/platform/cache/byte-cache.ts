import { getHeapStatistics } from "node:v8";
import { LRUCache } from "lru-cache";

/** The part of the process's heap limit that each cache may fill. Together they leave over half of it free. */
const SHARES = {
  drawnCases: 1 / 4,
  judgeSummaries: 1 / 32,
  views: 1 / 32,
  classifiers: 1 / 32,
  listedTasks: 1 / 64,
  compiledChecks: 1 / 64,
};

/** One entry counts for no more of a cache than this, so that it is kept, however large, and small ones stay beside it. */
const LARGEST_ENTRY = 3 / 4;

/** A cache that drops what was used longest ago once it is full. `bytesOf` estimates the memory that an entry holds. */
export function byteCache<Key extends string | number, Value extends object>(
  name: keyof typeof SHARES,
  bytesOf: (value: Value, key: Key) => number,
) {
  const maxSize = Math.floor(SHARES[name] * getHeapStatistics().heap_size_limit);
  const sizeCalculation = (value: Value, key: Key) =>
    Math.ceil(Math.min(Math.max(1, bytesOf(value, key)), LARGEST_ENTRY * maxSize));
  return new LRUCache<Key, Value>({ maxSize, sizeCalculation });
}

/** Plain data takes about three times the length of its JSON. */
export const bytesOfData = (data: unknown) => 3 * JSON.stringify(data).length;
