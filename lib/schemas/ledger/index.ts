import { z } from "zod";
import { timeSchema } from "../common";
import { calibrationEvents } from "./calibration-events";
import { evaluationEvents } from "./evaluation-events";
import { goldEvents } from "./gold-events";
import { importEvents } from "./import-events";
import { mendingEvents } from "./mending-events";
import { monitoringEvents } from "./monitoring-events";
import { paaEvents } from "./paa-events";
import { peopleEvents } from "./people-events";
import { erasureEvents } from "./erasure-events";
import { governanceEvents } from "./governance-events";
import { tagEvents } from "./tag-events";
import { taskEvents } from "./task-events";

/** Every governed act. An event holds no text of a case, since the ledger cannot be erased. */
export const ledgerEventSchema = z.discriminatedUnion("type", [
  ...taskEvents,
  ...peopleEvents,
  ...goldEvents,
  ...paaEvents,
  ...importEvents,
  ...evaluationEvents,
  ...calibrationEvents,
  ...monitoringEvents,
  ...erasureEvents,
  ...governanceEvents,
  ...mendingEvents,
  ...tagEvents,
]);
export type LedgerEvent = z.infer<typeof ledgerEventSchema>;

/** What is hashed. */
export const ledgerRecordSchema = z.object({
  seq: z.int(),
  at: timeSchema,
  task: z.string().nullable(),
  /** The version of the rules under which it was written. */
  rules: z.int(),
  actor: z.object({ kind: z.enum(["person", "key", "system"]), id: z.string(), name: z.string() }),
  event: ledgerEventSchema,
});
export type LedgerRecord = z.infer<typeof ledgerRecordSchema>;
export type RecordOf<Type> = Omit<LedgerRecord, "event"> & { event: Extract<LedgerEvent, { type: Type }> };
