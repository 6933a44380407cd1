import { z } from "zod";
import { timeSchema } from "../common";

export const BUNDLE_FORMAT = "touchstone-audit/1";

/** A line of an audit bundle: its header, a motion's frozen evidence, or a ledger entry. */
export const bundleLineSchema = z.union([
  z.object({ bundle: z.literal(BUNDLE_FORMAT), at: timeSchema, entries: z.int(), head: z.string() }),
  z.object({ evidence: z.string() }),
  z.object({ seq: z.int(), prevHash: z.string(), hash: z.string(), body: z.string() }),
]);
export type BundleLine = z.infer<typeof bundleLineSchema>;
