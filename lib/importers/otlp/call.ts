import type { Cells } from "../row";
import type { Observation } from "./records";

/** What a span or an event says of a call, whichever instrumentation wrote it. */
export type Call = {
  /**
   * A `run` is all that an agent did for one request, and a `model` call is one request to a model. A `step` is known
   * to lie inside a run, whose own span makes the case.
   */
  kind: "run" | "model" | "step";
  /** Null if it was not recorded. */
  input: unknown;
  output: unknown;
  model?: unknown;
  responseId?: unknown;
  metadata?: Cells;
};

/** Reads one instrumentation's attributes. Undefined for what is not its own, and null for its own that is no call. */
export type Dialect = (seen: Observation) => Call | null | undefined;

export const attributesLike = (attributes: Cells, pattern: RegExp) =>
  Object.fromEntries(Object.entries(attributes).filter(([key]) => pattern.test(key)));
