import { LosslessNumber } from "lossless-json";

export type Fields = Record<string, unknown>;

/** Whether a value of a case is a JSON object. A number that was read with all its digits is not one. */
export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof LosslessNumber);
