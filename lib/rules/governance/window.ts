import { Duration } from "luxon";
import { plural } from "@/lib/common/format";
import type { Declaration } from "@/lib/schemas/declaration";

/** When a window of this ISO 8601 length that ends now began. A month is 30 days and a year 365, whatever the date. */
export function windowStart(duration: string, now: Date): Date {
  const length = Duration.fromISO(duration);
  // Only one with too many digits is valid in a declaration and not here.
  return new Date(length.isValid ? Math.max(0, Math.round(now.getTime() - length.toMillis())) : 0);
}

export const windowName = (window: Declaration["promotion"]["window"]) =>
  window.kind === "cases" ? plural(window.size, "case") : Duration.fromISO(window.size, { locale: "en" }).toHuman();
