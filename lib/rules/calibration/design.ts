import { groupBy } from "@/lib/collections";
import { largest, sum } from "@/lib/stats";
import type { Stratum } from "../sampling/frame";
import { isSettled, type DrawnCase, type Evidence, type GoldCase, type SampleFacts } from "./evidence";

export type CountedStratum = Stratum & {
  drawn: number;
  /** Cases whose gold is a pass or a fail. */
  labelled: number;
  disputed: number;
};

/**
 * The gold that counts and the strata that weigh it. To look at part of it (a class, a period, a worker), filter
 * `cases` and keep the strata: a case's weight is that of its whole stratum.
 */
export type Design = {
  strata: Map<number, CountedStratum[]>;
  /** Each counted case once, those that are disputed, ambiguous or "cannot judge" included. */
  cases: GoldCase[];
  /** Samples that do not count yet, with the labels that they hold and how many of their strata have none. */
  leftOut: { sample: number; labelled: number; emptyStrata: number }[];
};

export type DesignOptions = {
  /** Only this class, with the samples that are limited to it. */
  class?: string;
  /** Gold that fails this is as if never given, as with proxy gold in a decision. */
  accept?: (it: GoldCase) => boolean;
  /** Only gold that passes this counts, but for small strata with no case left to draw. */
  fresh?: (it: GoldCase) => boolean;
};

/** The share of a sample's cases that may lie in strata which keep their older labels. */
const OLD_STRATA_SHARE = 0.01;

export function designOf({ samples, drawn }: Pick<Evidence, "samples" | "drawn">, options: DesignOptions = {}): Design {
  const draws = groupBy(drawn, (it) => it.sampleId);
  const counted = samples
    .filter((sample) => sample.class === null || sample.class === options.class)
    .map((sample) => countSample(sample, draws.get(sample.id) ?? [], options));
  const usable = counted.filter(({ emptyStrata }) => emptyStrata === 0);
  return {
    strata: new Map(usable.map(({ sample, strata }) => [sample.id, strata])),
    cases: options.class === undefined ? usable.flatMap(({ cases }) => cases) : casesOfClass(counted, options.class),
    leftOut: counted
      .filter(({ emptyStrata }) => emptyStrata > 0)
      .map(({ sample, cases, emptyStrata }) => ({ sample: sample.id, labelled: cases.length, emptyStrata })),
  };
}

function countSample(sample: SampleFacts, draws: DrawnCase[], { accept = () => true, fresh }: DesignOptions) {
  const given = reached(draws).filter((it) => !it.example && accept(it));
  const drawsOf = groupBy(draws, (it) => it.stratum);
  const isDrawnOut = (at: number) => drawsOf.get(at)?.length === sample.strata[at]!.size;
  const cases = fresh ? freshCases(sample, given, fresh, isDrawnOut) : given;
  const casesOf = groupBy(cases, (it) => it.stratum);
  const strata = sample.strata.map((stratum, at): CountedStratum => {
    const own = casesOf.get(at) ?? [];
    const disputed = own.filter(({ gold }) => gold.state === "disputed").length;
    return { ...stratum, drawn: drawsOf.get(at)?.length ?? 0, labelled: own.filter(isSettled).length, disputed };
  });
  // Where people have read every case and settled none, there is no label to wait for.
  const isSpent = (at: number) => isDrawnOut(at) && drawsOf.get(at)!.every(isSetAside);
  const emptyStrata = strata.filter(({ labelled }, at) => labelled === 0 && !isSpent(at)).length;
  return { sample, strata, cases, emptyStrata };
}

const hasGold = (it: DrawnCase): it is GoldCase => it.gold !== null;
const isSetAside = (it: DrawnCase) => it.example || (hasGold(it) && !isSettled(it));

/** Gold that came out of turn was not chosen at random, so it counts only once the queue has reached its place. */
function reached(draws: DrawnCase[]): GoldCase[] {
  const labelled = draws.filter(hasGold);
  const firstOpen = -largest(draws, (it) => (it.position > 0 && !it.gold && !it.example ? -it.position : -Infinity));
  const front = Math.max(
    firstOpen,
    largest(labelled, (it) => (it.inTurn ? it.position : 0)),
  );
  return labelled.filter(({ position }) => position <= front);
}

function freshCases(
  sample: SampleFacts,
  cases: GoldCase[],
  fresh: (it: GoldCase) => boolean,
  isDrawnOut: (at: number) => boolean,
) {
  const renewed = new Set(cases.filter((it) => fresh(it) && isSettled(it)).map(({ stratum }) => stratum));
  const isStuck = (at: number) => isDrawnOut(at) && !renewed.has(at);
  const stuck = sum([...sample.strata.keys()].filter(isStuck), (at) => sample.strata[at]!.size);
  const keepsOld = stuck < OLD_STRATA_SHARE * sum(sample.strata, ({ size }) => size);
  return cases.filter((it) => fresh(it) || (keepsOld && isStuck(it.stratum)));
}

/**
 * A class's own sample takes in what the general samples had drawn from its cases, so the two overlap. For those
 * cases only one may count, and it is the one with more labels: a choice that no verdict has a say in.
 */
function casesOfClass(counted: ReturnType<typeof countSample>[], name: string): GoldCase[] {
  const own = counted.filter(({ sample }) => sample.class !== null);
  const general = counted.flatMap(({ sample, cases, emptyStrata }) =>
    sample.class === null && emptyStrata === 0 ? cases.filter((it) => it.class === name) : [],
  );
  const owners = new Map(own.flatMap((part) => part.cases.map(({ caseId }) => [caseId, part] as const)));
  const rivals = groupBy(general, (it) => owners.get(it.caseId) ?? own.find(({ sample }) => describes(sample, it)));
  const chosen = own.flatMap((part) => {
    const rival = rivals.get(part) ?? [];
    return part.emptyStrata === 0 && part.cases.length >= rival.length ? part.cases : rival;
  });
  return [...(rivals.get(undefined) ?? []), ...chosen];
}

const describes = ({ from, to, lastCaseId }: SampleFacts, { caseId, occurredAt }: GoldCase) =>
  caseId <= lastCaseId && occurredAt >= (from ?? -Infinity) && occurredAt < (to ?? Infinity);
