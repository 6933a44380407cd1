import { evaluatorName } from "./evaluator-name";

/** A text with each of these keys turned into its evaluator's name. The longest goes first, as it may hold another. */
export const withEvaluatorNames = (text: string, keys: readonly string[]) =>
  keys
    .toSorted((a, b) => b.length - a.length)
    .reduce((named, key) => named.replaceAll(key, () => evaluatorName(key)), text);
