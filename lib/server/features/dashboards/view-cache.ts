import { LRUCache } from "lru-cache";
import { entry } from "@/lib/common/collections";
import type { CalibrationData } from "@/lib/rules/calibration/calibration-data";

const caches = new WeakMap<CalibrationData, LRUCache<string, object>>();

/** Caches a view of the gold for each revision of the calibration data. `key` names all else that it depends on. */
export function cachedView<View extends object>(data: CalibrationData, key: unknown[], compute: () => View): View {
  const known = entry(caches, data, () => new LRUCache({ max: 32 }));
  return entry(known, JSON.stringify(key), compute) as View;
}
