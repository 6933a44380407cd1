import { LRUCache } from "lru-cache";
import { entry } from "@/lib/collections";
import type { Evidence } from "@/lib/rules/calibration/evidence";

const views = new WeakMap<Evidence, LRUCache<string, object>>();

/** A view of the gold, computed once for each state of the evidence. `key` names all else that it depends on. */
export function remember<View extends object>(evidence: Evidence, key: unknown[], compute: () => View): View {
  const known = entry(views, evidence, () => new LRUCache({ max: 32 }));
  return entry(known, JSON.stringify(key), compute) as View;
}
