import { sha256 } from "@/lib/common/digest";
import { utcDay } from "@/lib/common/time";
import type { GoldState, Outcome } from "@/lib/schemas/ingest";
import type { Stratum } from "./frame";
import type { Sources } from "./freshness";

// What calibration reads, for one property of one task. Times are in milliseconds.

export type SampleFacts = {
  id: number;
  /** Set for a sample that counts only for this class. The dates and the last id then describe its cases. */
  class: string | null;
  from: number | null;
  to: number | null;
  lastCaseId: number;
  strata: Stratum[];
};

export type GoldFacts = {
  state: GoldState;
  groundTruth: boolean;
  labelledAt: number;
  importId: string | null;
  /** True for one reader's fail that a second reader has yet to confirm. */
  awaitsConfirmation?: boolean;
  /** True while it is kept for the test set, and so may show only in totals. */
  sealed?: boolean;
  /** When it left the test set, if it was once in it. */
  unsealedAt?: number;
};

export type DrawnCase = {
  sampleId: number;
  stratum: number;
  /** Its place in the sample's shuffled order; 0 if it was not drawn for the queue. */
  position: number;
  /**
   * True if its label came through the sample's queue. False if it may have come before the draw, by hand-picking, or
   * through a hold.
   */
  fromQueue: boolean;
  caseId: number;
  externalId: string;
  /** The same for cases that are not independent: see `groupOf`. */
  group: string;
  class: string | null;
  scope: string | null;
  worker: string | null;
  occurredAt: number;
  /** Its place in the drift replay: see `replayOrder`. */
  order: string;
  /** True if a rubric shows it as an example. */
  example: boolean;
  /** Null until it has all the labels that were asked for. */
  gold: GoldFacts | null;
  /** The verdict that counts, by evaluator key. A version that was built from this group has none. */
  verdicts: Record<string, { outcome: Outcome; at: number; score: number | null }>;
};

export type GoldCase = DrawnCase & { gold: GoldFacts };

type Shared = "sampleId" | "stratum" | "fromQueue" | "example" | "class" | "scope" | "worker";
type GoldKindFacts = Omit<GoldFacts, "labelledAt" | "awaitsConfirmation" | "unsealedAt">;

/**
 * The fields of a case that a tally reads. Cases that agree on all of them are one kind, and thousands of cases come
 * to a few hundred kinds.
 */
export type Kind = Pick<DrawnCase, Shared> & {
  gold: GoldKindFacts | null;
  verdicts: Record<string, { outcome: Outcome }>;
};
export type GoldKind = Kind & { gold: GoldKindFacts };
export type KindOf<It extends DrawnCase> = Kind & { gold: It extends GoldCase ? GoldKindFacts : unknown };

/** `raisedAt` is absent until the alarm is recorded. */
export type Alarm = { order: string; rate: "tpr" | "tnr"; raisedAt?: number };

export type CalibrationData = {
  samples: SampleFacts[];
  drawn: DrawnCase[];
  /** The recorded drift alarms, oldest first, by evaluator key. */
  alarms: Record<string, Alarm[]>;
  /** What the versions that were built in the console were built from, by evaluator key. */
  sources?: ReadonlyMap<string, Sources>;
};

/** Sorts by UTC day, and within a day by a hash of the id, which keeps a file's own order out of the replay. */
export const replayOrder = (occurredAt: number, externalId: string) =>
  `${utcDay(occurredAt)} ${sha256(externalId).slice(0, 16)}`;

export const dayOf = (order: string) => order.slice(0, 10);

/** True for gold that is not kept for the test set. */
export const isWorking = ({ gold }: GoldKind) => !gold.sealed;

/** True for gold that is a pass or a fail; the rest stays out of the rates. */
export const isSettled = ({ gold }: GoldKind) => gold.state === "pass" || gold.state === "fail";
