import { z } from "zod";

/** What a trial says that it cost, and how long it took. Null where it gave no figure that can be read. */
export type Usage = { costUsd: number | null; latencyMs: number | null };

export const NO_USAGE: Usage = { costUsd: null, latencyMs: null };

const DECIMAL = /^ *(\d{1,21}(\.\d{0,30})?|\.\d{1,30})(e[+-]?\d{1,2})? *$/i;

const figureSchema = z
  .union([z.number().min(0), z.string().regex(DECIMAL).transform(Number)])
  .nullable()
  .catch(null);

const usageSchema = z.object({ costUsd: figureSchema, latencyMs: figureSchema }).catch(NO_USAGE);

/** From a trial's metadata, which can be any JSON. A harness may send a figure as text, such as "0.50". */
export const readUsage = (metadata: unknown): Usage => usageSchema.parse(metadata);
