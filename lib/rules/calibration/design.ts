import { largest, sum } from "@/lib/stats";
import {
  isSettled,
  type DrawnCase,
  type CalibrationData,
  type GoldCase,
  type GoldKind,
  type Kind,
  type KindOf,
  type SampleFacts,
} from "./calibration-data";
import type { Column } from "./case-table";
import { Cases, NO_CASES } from "./cases";
import { POSITION } from "./columns";
import type { Stratum } from "./frame";

export type CountedStratum = Stratum & {
  drawn: number;
  /** Cases whose gold is a pass or a fail. */
  labelled: number;
  disputed: number;
  /** Cases whose gold is anything else than a pass or a fail, the disputed among them. */
  unsettled: number;
};

/**
 * The gold that counts and the strata that weigh it. To look at part of it (a class, a period, a worker), filter
 * `cases` and keep the strata: a case's weight is that of its whole stratum.
 */
export type Design = {
  strata: Map<number, CountedStratum[]>;
  /** Each counted case once, those that are disputed, ambiguous or "cannot judge" included. */
  cases: Cases;
  /** Samples that do not count yet, with the labels that they hold and how many of their strata have none. */
  leftOut: { sample: number; labelled: number; emptyStrata: number }[];
};

export type DesignOptions = {
  /** Only this class, with the samples that are limited to it. */
  class?: string;
  /** Gold that fails this is as if never given, as with proxy gold in a decision. */
  accept?: (it: GoldKind) => boolean;
  /** Only gold for which this is 1 counts. A small stratum with no case left to draw keeps its older gold. */
  fresh?: Column;
};

/** The share of a sample's cases that may lie in strata which keep their older labels. */
const OLD_STRATA_SHARE = 0.01;

export function designOf(
  { samples, drawn }: Pick<CalibrationData, "samples" | "drawn">,
  options: DesignOptions = {},
): Design {
  const draws = Cases.of(drawn).groupByKind((it) => it.sampleId);
  const counted = samples
    .filter((sample) => sample.class === null || sample.class === options.class)
    .map((sample) => countSample(sample, draws.get(sample.id) ?? NO_CASES, options));
  const usable = counted.filter(({ emptyStrata }) => emptyStrata === 0);
  return {
    strata: new Map(usable.map(({ sample, strata }) => [sample.id, strata])),
    cases:
      options.class === undefined
        ? Cases.union(usable.map(({ cases }) => cases))
        : casesOfClass(counted, options.class),
    leftOut: counted
      .filter(({ emptyStrata }) => emptyStrata > 0)
      .map(({ sample, cases, emptyStrata }) => ({ sample: sample.id, labelled: cases.length, emptyStrata })),
  };
}

function countSample(sample: SampleFacts, draws: Cases<DrawnCase>, { accept = () => true, fresh }: DesignOptions) {
  const [drawn, setAside] = [byStratum(sample, draws, () => true), byStratum(sample, draws, isSetAside)];
  const isDrawnOut = (at: number) => drawn[at] === sample.strata[at]!.size;
  const given = reached(draws).where((it) => !it.example && accept(it));
  const cases = fresh ? freshCases(sample, given, fresh, isDrawnOut) : given;
  const labelled = byStratum(sample, cases, isSettled);
  const disputed = byStratum(sample, cases, ({ gold }) => gold.state === "disputed");
  const unsettled = byStratum(sample, cases, (it) => !isSettled(it));
  const strata = sample.strata.map((stratum, at): CountedStratum => ({
    ...stratum,
    drawn: drawn[at]!,
    labelled: labelled[at]!,
    disputed: disputed[at]!,
    unsettled: unsettled[at]!,
  }));
  // If every case of a stratum was drawn and set aside, no label can ever come, so the sample does not wait for one.
  const isSpent = (at: number) => isDrawnOut(at) && setAside[at] === drawn[at];
  const emptyStrata = labelled.filter((count, at) => count === 0 && !isSpent(at)).length;
  return { sample, strata, cases, emptyStrata };
}

function byStratum<It extends DrawnCase>({ strata }: SampleFacts, cases: Cases<It>, test: (it: KindOf<It>) => boolean) {
  const counts = strata.map(() => 0);
  for (const { kind, count } of cases.kindCounts()) if (test(kind)) counts[kind.stratum]! += count;
  return counts;
}

export const hasGold = (it: Kind): it is GoldKind => it.gold !== null;
const isSetAside = (it: Kind) => it.example || (hasGold(it) && !isSettled(it));

/**
 * Gold that did not come through the queue was not chosen at random, so it counts only once the queue has reached its
 * position.
 */
function reached(draws: Cases<DrawnCase>): Cases {
  const labelled = draws.where(hasGold) as Cases;
  if (labelled.length === draws.length) return labelled;
  const open = draws.where((it) => !it.gold && !it.example).values(POSITION);
  const firstOpen = -largest(open, (position) => (position > 0 ? -position : -Infinity));
  const lastFromQueue = largest(labelled.where((it) => it.fromQueue).values(POSITION), (position) => position);
  const front = Math.max(firstOpen, lastFromQueue);
  return labelled.whereValue(POSITION, (position) => position <= front);
}

function freshCases(sample: SampleFacts, cases: Cases, column: Column, isDrawnOut: (at: number) => boolean) {
  const fresh = cases.whereValue(column, Boolean);
  if (fresh.length === cases.length) return cases;
  const renewed = byStratum(sample, fresh, isSettled);
  const isStuck = (at: number) => isDrawnOut(at) && !renewed[at];
  const stuck = sum([...sample.strata.keys()].filter(isStuck), (at) => sample.strata[at]!.size);
  const keepsOld = stuck < OLD_STRATA_SHARE * sum(sample.strata, ({ size }) => size);
  return keepsOld ? Cases.union([fresh, cases.where((it) => isStuck(it.stratum))]) : fresh;
}

/**
 * A class's own sample takes in what the general samples had drawn from its cases, so the two overlap. For those
 * cases only one may count, and it is the one with more labels: a choice that no verdict has a say in.
 */
function casesOfClass(counted: ReturnType<typeof countSample>[], name: string): Cases {
  const own = counted.filter(({ sample }) => sample.class !== null);
  const general = Cases.union(
    counted.flatMap(({ sample, cases, emptyStrata }) =>
      sample.class === null && emptyStrata === 0 ? cases.where((it) => it.class === name) : [],
    ),
  );
  const owners = new Map(own.flatMap((part) => part.cases.map(({ caseId }) => [caseId, part] as const)));
  const rivals = general.groupBy((it) => owners.get(it.caseId) ?? own.find(({ sample }) => describes(sample, it)));
  const chosen = own.map((part) => {
    const rival = rivals.get(part) ?? NO_CASES;
    return part.emptyStrata === 0 && part.cases.length >= rival.length ? part.cases : rival;
  });
  return Cases.union([rivals.get(undefined) ?? NO_CASES, ...chosen]);
}

const describes = ({ from, to, lastCaseId }: SampleFacts, { caseId, occurredAt }: GoldCase) =>
  caseId <= lastCaseId && occurredAt >= (from ?? -Infinity) && occurredAt < (to ?? Infinity);
