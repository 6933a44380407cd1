import { ANY_TECHNIQUE, evaluatorName } from "@/lib/common/evaluator-name";
import { formatList, humanize } from "@/lib/common/format";
import type { Position } from "@/lib/schemas/declaration";

// What sentences call the things that programs know by a key.

const POSITION_NAMES: Record<Position, string> = {
  manual: "people do the work",
  hitl: "a person approves each case",
  hotl: "a person watches",
  autonomous: "autonomous",
};

/** What a position means for an action. */
export const AT_POSITION: Record<Position, string> = {
  manual: "People do the work, and the gate holds every action.",
  hitl: "A person approves each action before it happens.",
  hotl: "Actions go ahead on the evaluators' word, while a person watches.",
  autonomous: "Actions go ahead on the evaluators' word.",
};

/** A position on its own, as in a badge or a list. */
export const positionTitle = (position: Position) => humanize(POSITION_NAMES[position]);

/** A position within a sentence: hotl is “a person watches”, with the quotation marks. */
export const positionName = (position: Position) => `“${POSITION_NAMES[position]}”`;

export const propertyName = (property: string) => property.replaceAll("_", " ");

export const evaluatorNames = (keys: string[]) => formatList(keys.map((key) => evaluatorName(key)));

const KEY = new RegExp(String.raw`(?<![^\s(“])[^\s:(“]+:(?:${ANY_TECHNIQUE}):\S*[^\s.,:;)”]`, "g");
const POSITION = /(?<=\b(?:[Aa]t|from|to) )h[io]tl(?=[.,]?(?: |$))/g;

/** A sentence that was stored with keys and positions as programs write them, which hashes keep from being rewritten. */
export const inPlainWords = (stored: string) =>
  stored.replace(KEY, (key) => evaluatorName(key)).replace(POSITION, (it) => positionName(it as Position));
