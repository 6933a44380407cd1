import type { Evaluator, Selector } from "./declaration";

export const keyOf = ({ property, technique, version }: Pick<Evaluator, "property" | "technique" | "version">) =>
  `${property}:${technique}:${version}`;

export const selects = (selector: Selector, evaluator: Evaluator) =>
  selector.property === evaluator.property &&
  selector.technique === evaluator.technique &&
  (selector.version ?? evaluator.version) === evaluator.version;
