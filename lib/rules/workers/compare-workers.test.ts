import { expect, test } from "vitest";
import { seededRandom } from "@/lib/common/random";
import { clopperPearson, groupedShare } from "@/lib/stats";
import { drawnCase, sampleFacts } from "@/test/evidence";
import { designOf } from "../calibration/design";
import { compareWorkers } from "./compare-workers";
import { weightOf, workerPassRate } from "./worker-rate";

/** Set SIMULATION_RUNS to run it longer and print the figures. */
const RUNS = Number(process.env.SIMULATION_RUNS ?? 100);
const HARD_SHARE = 0.3;

/**
 * Two workers answer the same inputs, some of them hard. `repeats` is how often each answers an easy and a hard one,
 * and `alike` the chance that an answer turns out as the others on its input did. A judge that is right 90% of the time
 * splits the cases, and `failShare` of the sample is drawn from its fails.
 */
function simulate(random, { inputs, labels, a, b, repeats = { a: [1, 1], b: [1, 1] }, alike = 0.5, failShare = 0 }) {
  const cases = Array.from({ length: inputs }, (_, input) => {
    const [hard, luck] = [Number(random() < HARD_SHARE), random()];
    return Object.entries({ a, b }).flatMap(([worker, rates]) =>
      Array.from({ length: repeats[worker][hard] }, () => {
        const passes = (random() < alike ? luck : random()) < rates[hard];
        const stratum = failShare ? Number(passes !== random() < 0.9) : 0;
        return { input, worker, passes, stratum, rank: random() };
      }),
    );
  }).flat();
  const strata = (failShare ? [1 - failShare, failShare] : [1]).map((share, at) => {
    const own = cases.filter(({ stratum }) => stratum === at).sort((x, y) => x.rank - y.rank);
    return { size: own.length, verdicts: {}, drawn: own.slice(0, Math.round(labels * share)) };
  });
  const gold = new Map(
    strata
      .flatMap(({ drawn }) => drawn)
      .map((it, id) => {
        const fields = { stratum: it.stratum, worker: it.worker, group: String(it.input), order: "" };
        return [it, drawnCase(id, it.passes ? "pass" : "fail", {}, fields)];
      }),
  );
  const design = designOf({ samples: [sampleFacts(strata)], drawn: [...gold.values()] });
  const sampled = Array.from({ length: inputs }, () => ({
    a: { weights: [], labels: [] },
    b: { weights: [], labels: [] },
  }));
  for (const it of cases) {
    const answers = sampled[it.input][it.worker];
    answers.weights.push(weightOf(design.strata.get(1)[it.stratum]));
    if (gold.has(it)) answers.labels.push(gold.get(it));
  }
  const own = workerPassRate(
    design,
    design.cases.where((it) => it.worker === "a"),
  ).share;
  return { ...compareWorkers(design, sampled, 0.05), own };
}

const mean = ([easy, hard], [onEasy, onHard] = [1, 1]) =>
  ((1 - HARD_SHARE) * onEasy * easy + HARD_SHARE * onHard * hard) / ((1 - HARD_SHARE) * onEasy + HARD_SHARE * onHard);

const [SAME, BETTER] = [
  [0.92, 0.55],
  [0.98, 0.8],
];
/** Worker a mostly gets the easy inputs, and b the hard ones. */
const UNEQUAL = { a: [4, 1], b: [1, 4] };

test.each([
  ["equal, all labelled", { inputs: 100, labels: 200, a: SAME, b: SAME }],
  ["equal and nearly always alike", { inputs: 60, labels: 120, a: SAME, b: SAME, alike: 0.95 }],
  ["equal, with unequal inputs", { inputs: 120, labels: 300, a: SAME, b: SAME, repeats: UNEQUAL }],
  [
    "equal, unequal inputs, stratified",
    { inputs: 200, labels: 200, a: SAME, b: SAME, repeats: UNEQUAL, failShare: 0.5 },
  ],
  ["equal, on 30 stratified labels", { inputs: 200, labels: 30, a: SAME, b: SAME, failShare: 0.5 }],
  ["a is better, all labelled", { inputs: 200, labels: 400, a: BETTER, b: SAME, alike: 0.8, power: 0.85 }],
  ["a is better, stratified", { inputs: 400, labels: 400, a: BETTER, b: SAME, failShare: 0.25, power: 0.6 }],
  ["a is worse on easier inputs", { inputs: 200, labels: 400, a: SAME, b: BETTER, repeats: UNEQUAL, failShare: 0.25 }],
])(
  "the intervals hold the truth, and no worker is wrongly called better: %s",
  (name, setting) => {
    const random = seededRandom(name);
    const runs = Array.from({ length: RUNS }, () => simulate(random, setting));
    const share = (test) => runs.filter(test).length / RUNS;
    const holds = ({ lower, upper }, truth) => lower <= truth && truth <= upper;
    const truth = mean(setting.a) - mean(setting.b);
    const figures = {
      covers: share((it) => holds(it.difference, truth)),
      coversOwn: share((it) => holds(it.own, mean(setting.a, setting.repeats?.a))),
      wrong: share(({ result }) => (result === "better" && truth <= 0) || (result === "worse" && truth >= 0)),
      found: share(({ result }) => result === (truth > 0 ? "better" : "worse")),
    };
    if (process.env.SIMULATION_RUNS) console.log(name, JSON.stringify(figures));
    expect(Math.min(figures.covers, figures.coversOwn)).toBeGreaterThan(0.92);
    expect(figures.wrong).toBeLessThanOrEqual(0.06);
    if (setting.power) expect(figures.found).toBeGreaterThan(setting.power);
  },
  120_000,
);

test("equal weights give Clopper-Pearson, and copies of a case add nothing", () => {
  const once = Array.from({ length: 40 }, (_, at) => ({ group: String(at), weight: 3, hit: at < 31 }));
  const { lower, upper } = clopperPearson({ successes: 31, trials: 40 });
  const exact = {
    estimate: expect.closeTo(31 / 40, 9),
    lower: expect.closeTo(lower, 9),
    upper: expect.closeTo(upper, 9),
  };
  expect(groupedShare({ observations: once, unseenWeight: 3 }).share).toEqual(exact);
  expect(groupedShare({ observations: [...once, ...once], unseenWeight: 3 }).share).toEqual(exact);
});
