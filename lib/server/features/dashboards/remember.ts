import { LRUCache } from "lru-cache";
import { entry } from "@/lib/common/collections";
import type { CalibrationData } from "@/lib/rules/calibration/calibration-data";

const views = new WeakMap<CalibrationData, LRUCache<string, object>>();

/** A view of the gold, computed once for each state of the evidence. `key` names all else that it depends on. */
export function remember<View extends object>(evidence: CalibrationData, key: unknown[], compute: () => View): View {
  const known = entry(views, evidence, () => new LRUCache({ max: 32 }));
  return entry(known, JSON.stringify(key), compute) as View;
}
