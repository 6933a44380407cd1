import { Duration } from "luxon";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatList, plural } from "@/lib/common/format";
import type { Status } from "@/lib/schemas/calibration";
import type { Declaration, Position } from "@/lib/schemas/declaration";

export const inScope = (scope: string | null) => (scope === null ? "" : ` in ${scope}`);

export function inScopes(scopes: (string | null)[]) {
  const named = scopes.filter((scope) => scope !== null);
  if (!named.length) return "";
  return ` in ${named.length > 3 ? plural(named.length, "scope") : formatList(named)}`;
}

const POSITION_NAMES: Record<Position, string> = {
  manual: "people do the work",
  hitl: "a person approves each case",
  hotl: "a person watches",
  autonomous: "autonomous",
};

/** A position within a sentence: hotl is “a person watches”, with the quotation marks. */
export const positionName = (position: Position) => `“${POSITION_NAMES[position]}”`;

/** What follows a judge's name to give its status. */
export const STANDING: Record<Status, string> = {
  meets: "meets the bar",
  below: "is below the bar",
  uncalibrated: "is uncalibrated",
  stale: "is stale",
  inconclusive: "is not yet shown to meet the bar",
};

export const propertyName = (property: string) => property.replaceAll("_", " ");

export const evaluatorNames = (keys: string[]) => formatList(keys.map((key) => evaluatorName(key)));

const KEY = /(?<![^\s(“])[^\s:(“]+:(?:llm_judge|classifier|deterministic|human):\S*[^\s.,:;)”]/g;
const POSITION = /(?<=\b(?:[Aa]t|from|to) )h[io]tl(?=[.,]?(?: |$))/g;

/** A sentence that was stored with keys and positions as programs write them, which hashes keep from being rewritten. */
export const inPlainWords = (stored: string) =>
  stored.replace(KEY, (key) => evaluatorName(key)).replace(POSITION, (it) => positionName(it as Position));

export const workerName = (worker: string | null) => (worker === null ? "the unnamed worker" : `the worker ${worker}`);

export const windowName = (window: Declaration["promotion"]["window"]) =>
  window.kind === "cases" ? plural(window.size, "case") : Duration.fromISO(window.size, { locale: "en" }).toHuman();
