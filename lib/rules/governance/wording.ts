import { formatList, plural } from "@/lib/common/format";
import type { Status } from "@/lib/schemas/calibration";

export const inScope = (scope: string | null) => (scope === null ? "" : ` in ${scope}`);

export function inScopes(scopes: (string | null)[]) {
  const named = scopes.filter((scope) => scope !== null);
  if (!named.length) return "";
  return ` in ${named.length > 3 ? plural(named.length, "scope") : formatList(named)}`;
}

/** What follows a judge's name to give its status. */
export const STANDING: Record<Status, string> = {
  meets: "meets the bar",
  below: "is below the bar",
  uncalibrated: "is uncalibrated",
  stale: "is stale",
  inconclusive: "is not yet shown to meet the bar",
};

export const workerName = (worker: string | null) => (worker === null ? "the unnamed worker" : `the worker ${worker}`);
