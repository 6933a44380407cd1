import { DAY_MS } from "@/lib/common/time";
import type { FailureModes, Figures } from "@/lib/schemas/failure-modes";
import { sum, weighSamples } from "@/lib/stats";
import { allGold, designOfClass, workingGold } from "../calibration/calibrate";
import { dayOf, isSettled, type CalibrationData, type GoldKind } from "../calibration/calibration-data";
import { Cases, endOfDay, NO_CASES } from "../calibration/cases";
import type { Design } from "../calibration/design";
import { Tally } from "../calibration/tally";
import { LISTED_CLASSES } from "../largest-classes";
import { shareOf } from "./gold-rates";
import { TimeAxis } from "./time-axis";

const MAX_TAGS = 200;
const FOLLOWED_TAGS = 4;
/** Labels are few, so a day is a point only where they span no more days than this. */
const MAX_DAILY_POINTS = 21;

/** The cases that have each tag. */
export type TaggedCases = Map<string, Set<number>>;

type Options = {
  /** Cases that are in no figure, since the reader holds them for review. */
  hidden: ReadonlySet<number>;
  /** A tag for the breakdowns, beside the commonest. */
  follow?: string;
};

const isFailure = ({ gold }: GoldKind) => gold.state === "fail";

/** Measures how often the work passes, and the share of its failures that has each tag, from the counted gold alone. */
export function measureFailureModes(
  data: CalibrationData,
  tagged: TaggedCases,
  { hidden, follow }: Options,
): Omit<FailureModes, "property"> {
  const visible = (cases: Cases) => (hidden.size ? cases.filter(({ caseId }) => !hidden.has(caseId)) : cases);
  const settled = (design: Design) => ({ ...design, cases: visible(design.cases).where(isSettled) });
  const [all, working] = [allGold(data), workingGold(data)];
  const overall = settled(working.overall);
  const figures = (design: Design, tags: string[], withSealed = design) => figuresOf(design, withSealed, tagged, tags);

  const { onFailures, others } = rankTags(overall, tagged);
  const total = figures(overall, onFailures.slice(0, MAX_TAGS), settled(all.overall));
  total.tags.sort((a, b) => b.share.estimate! - a.share.estimate! || a.tag.localeCompare(b.tag));
  const commonest = (total.tags.length ? total.tags : others).map(({ tag }) => tag);
  const followed = [...new Set([...(follow && tagged.has(follow) ? [follow] : []), ...commonest])].slice(
    0,
    FOLLOWED_TAGS,
  );

  const anyTag = new Set([...tagged.values()].flatMap((cases) => [...cases]));
  const classes = [...all.classes].map(([name, design]) => ({ name, design: settled(design) }));
  const workers = [...overall.cases.groupByKind((it) => it.worker)].flatMap(([name, cases]) =>
    name === null ? [] : { name, design: { ...overall, cases } },
  );
  const listed = mostLabelled(classes);
  const names = new Set<string | null>([null, ...listed.map(({ name }) => name)]);
  const inOthers = (design: Design) => ({ ...design, cases: design.cases.where((it) => !names.has(it.class)) });
  const otherClasses = classes.filter(({ design }) => design.cases.length).length - listed.length;
  return {
    ...total,
    untagged: failureShares(overall)((caseId) => !anyTag.has(caseId)),
    disputed: visible(working.overall.cases).count(({ gold }) => gold.state === "disputed"),
    otherTags: others.slice(0, MAX_TAGS),
    tagsLeftOut: sum([onFailures, others], ({ length }) => Math.max(0, length - MAX_TAGS)),
    followed,
    byClass: listed.map(({ name, design }) => ({
      name,
      ...figures(settled(designOfClass(working, name)), followed, design),
    })),
    otherClasses: otherClasses
      ? { classes: otherClasses, ...figures(inOthers(overall), followed, inOthers(settled(all.overall))) }
      : null,
    byWorker: mostLabelled(workers).map(({ name, design }) => ({ name, ...figures(design, followed) })),
    overTime: spansOf(overall.cases).map((span) => ({
      ...span,
      ...figures({ ...overall, cases: overall.cases.between(span.from, endOfDay(span.to)) }, followed),
    })),
  };
}

function figuresOf(working: Design, withSealed: Design, tagged: TaggedCases, tags: string[]): Figures {
  const labelled = withSealed.cases.forGold();
  const passes = new Tally(withSealed, () => [0, 1]).addAll(labelled, (it) => Number(!isFailure(it)));
  const shareWith = failureShares(working);
  return {
    passRate: shareOf(passes.samples),
    labelled: labelled.length,
    sealed: labelled.count(({ gold }) => !!gold.sealed),
    failures: working.cases.forGold().count(isFailure),
    tags: tags.map((tag) => {
      const cases = tagged.get(tag)!;
      return { tag, ...shareWith((caseId) => cases.has(caseId)) };
    }),
  };
}

/** Gives the weighted share of a design's failures that pass a test. The interval allows for groups. */
function failureShares(design: Design) {
  const own = design.cases.forGold();
  const failures = own.where(isFailure);
  // A sample with no failure could have held one, which the interval allows for. One case of it brings it in.
  const samples = own.groupByKind((it) => it.sampleId).values();
  const oneOfEach = Cases.union([...samples].map((cases) => cases.last(1)));
  return (test: (caseId: number) => boolean) => {
    const parts = failures.groupBy(({ caseId }) => test(caseId));
    const [hits, misses] = [parts.get(true) ?? NO_CASES, parts.get(false) ?? NO_CASES];
    const tally = new Tally(design, () => [0, 1]).addAll(oneOfEach, () => undefined);
    if (hits.length) tally.addAll(hits, () => 1);
    if (misses.length) tally.addAll(misses, () => 0);
    return { cases: hits.length, share: shareOf(tally.samples) };
  };
}

/** The tags of counted failures by the weight of those failures, and the rest by how many cases have them. */
function rankTags({ cases, strata }: Design, tagged: TaggedCases) {
  const weighed = weighSamples([...strata.values()].map((own) => ({ strata: own.filter((it) => it.labelled) })));
  const ofStratum = new Map(weighed.flat().map(({ stratum, weight }) => [stratum, weight]));
  const weights = new Map(
    cases
      .forGold()
      .where(isFailure)
      .map((it) => [it.caseId, ofStratum.get(strata.get(it.sampleId)![it.stratum]!)]),
  );
  const ranked = [...tagged]
    .map(([tag, ids]) => ({ tag, cases: ids.size, weight: sum([...ids], (id) => weights.get(id) ?? 0) }))
    .sort((a, b) => b.weight - a.weight || b.cases - a.cases || a.tag.localeCompare(b.tag));
  return {
    onFailures: ranked.flatMap(({ tag, weight }) => (weight ? tag : [])),
    others: ranked.flatMap(({ tag, cases, weight }) => (weight ? [] : { tag, cases })),
  };
}

const mostLabelled = (rows: { name: string; design: Design }[]) =>
  rows
    .filter(({ design }) => design.cases.length)
    .sort((a, b) => b.design.cases.length - a.design.cases.length || a.name.localeCompare(b.name))
    .slice(0, LISTED_CLASSES);

function spansOf(cases: Cases) {
  if (!cases.length) return [];
  const [from, to] = [dayOf(cases.at(0)!.order), dayOf(cases.at(-1)!.order)];
  const days = (Date.parse(to) - Date.parse(from)) / DAY_MS;
  return new TimeAxis({ from, to }, days < MAX_DAILY_POINTS ? 1 : 7).spans;
}
