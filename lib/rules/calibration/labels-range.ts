import { seededRandom } from "@/lib/common/random";
import type { LabelsRange } from "@/lib/schemas/calibration";
import type { Policy } from "@/lib/schemas/policy";
import { approves, averageBets, BET_FRACTIONS, pooledBets, sum, Z } from "@/lib/stats";
import { barOf, RATES } from "./hits";
import { MAX_LABELS } from "./labels-to-settle";
import type { Measure } from "./measure";
import { effective, rateOf, type Tallied } from "./tally";

const RUNS = 200;
/** A run looks at the status after this many more labels, and again each time that they have grown by `GROWTH`. */
const FIRST_LOOK = 5;
const GROWTH = 1.2;

const known = new WeakMap<Measure, LabelsRange | null>();

/**
 * How many more labels would settle a status: the 10th and the 90th percentile over simulated futures, each with true
 * rates drawn from what the labels so far allow. Null while a gold class has no label to go by.
 */
export function labelsRange(measure: Measure, policy: Policy): LabelsRange | null {
  if (!known.has(measure)) known.set(measure, simulate(measure, policy));
  return known.get(measure)!;
}

function simulate({ tallies, pairs, setAside }: Measure, policy: Policy): LabelsRange | null {
  if (!tallies) return null;
  const models = RATES.map((rate) => modelOf(tallies.tested[rate], barOf(policy, rate), pairs + setAside.disputed));
  if (models.some(({ perLabel }) => !(perLabel > 0))) return null;
  const random = seededRandom("labels to settle");
  const needed = Float64Array.from({ length: RUNS }, () => labelsInOneFuture(models, random)).sort();
  const percentile = (share: number) => {
    const labels = needed[Math.floor(share * RUNS)]!;
    return labels === Infinity ? null : Number(Math.ceil(labels).toPrecision(2));
  };
  const least = percentile(0.1);
  return least === null ? null : { least, most: percentile(0.9) };
}

type Model = ReturnType<typeof modelOf>;

/** One rate, in independent cases. New labels are taken to be drawn, weighted and grouped as those so far were. */
function modelOf(tally: Tallied, bar: number, labels: number) {
  const only = (value: number) => {
    const samples = effective(tally).map(({ strata }) => ({
      strata: strata.map((it) => ({
        ...it,
        cells: it.cells.map((cell) => (cell.value === value ? cell : { ...cell, count: 0 })),
      })),
    }));
    const count = sum(samples, ({ strata }) => sum(strata, ({ cells }) => sum(cells, (cell) => cell.count)));
    const unweighted = BET_FRACTIONS.map((fraction) => Math.log1p((fraction * (value - bar)) / bar));
    return { count, steps: count ? pooledBets({ samples, nullMean: bar }).map((log) => log / count) : unweighted };
  };
  const [hit, miss] = [only(1), only(0)];
  const estimate = rateOf(tally).estimate ?? 0;
  // In a stratified sample a hit and a miss stand for different numbers of cases.
  const hitWeight = hit.count && miss.count ? (estimate / (1 - estimate)) * (miss.count / hit.count) : 1;
  return { hit, miss, bar, hitWeight, perLabel: (hit.count + miss.count) / labels };
}

function labelsInOneFuture(models: Model[], random: () => number): number {
  const futures = models.map((model) => {
    const [hits, misses] = [model.hit.count, model.miss.count];
    return { model, hits, misses, added: 0, chance: drawBeta(hits + 1, misses + 1, random) };
  });
  for (let labels = FIRST_LOOK; labels < MAX_LABELS; labels *= GROWTH) {
    for (const future of futures) {
      const more = Math.floor(labels * future.model.perLabel) - future.added;
      const hits = drawBinomial(more, future.chance, random);
      future.added += more;
      future.hits += hits;
      future.misses += more - hits;
    }
    if (futures.some(isBelow) || futures.every(isShown)) return labels;
  }
  return Infinity;
}

type Future = { model: Model; hits: number; misses: number };

function isShown({ model: { hit, miss }, hits, misses }: Future) {
  const logs = hit.steps.map((step, at) => hits * step + misses * miss.steps[at]!);
  // The mean cannot pass unless the best bet does, and that is far quicker to see.
  return approves({ logE: Math.max(...logs) }) && approves(averageBets(logs));
}

/** The interval's upper end, by the normal approximation to the log odds. */
const isBelow = ({ model: { bar, hitWeight }, hits, misses }: Future) =>
  ((hitWeight * (hits + 0.5)) / misses) * Math.exp(Z * Math.sqrt(1 / (hits + 0.5) + 1 / misses)) < bar / (1 - bar);

const drawNormal = (random: () => number) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** From two gamma draws, each by the Wilson-Hilferty approximation. */
function drawBeta(a: number, b: number, random: () => number) {
  const gamma = (shape: number) =>
    shape * Math.max(0.01, 1 - 1 / (9 * shape) + drawNormal(random) / Math.sqrt(9 * shape)) ** 3;
  const first = gamma(a);
  return first / (first + gamma(b));
}

function drawBinomial(trials: number, chance: number, random: () => number) {
  if (trials > 30) {
    const count = trials * chance + drawNormal(random) * Math.sqrt(trials * chance * (1 - chance));
    return Math.min(trials, Math.max(0, Math.round(count)));
  }
  let count = 0;
  for (let trial = 0; trial < trials; trial++) if (random() < chance) count++;
  return count;
}
