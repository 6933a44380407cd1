import { entry } from "@/lib/common/collections";
import type { CalibrationData } from "@/lib/rules/calibration/calibration-data";
import { byteCache, bytesOfData } from "@/lib/server/platform/cache/byte-cache";

const views = byteCache<string, object>("views", (view, key) => bytesOfData(view) + key.length);

const numbers = new WeakMap<CalibrationData, number>();
let lastNumber = 0;

/**
 * Caches a view of the gold for each revision of the calibration data. `key` names all else that it depends on. A view
 * is plain data: one that held cases would keep an old revision in memory.
 */
export function cachedView<View extends object>(data: CalibrationData, key: unknown[], compute: () => View): View {
  return entry(views, JSON.stringify([entry(numbers, data, () => ++lastNumber), key]), compute) as View;
}
