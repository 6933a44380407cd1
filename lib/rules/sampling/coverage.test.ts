import { describe, expect, test } from "vitest";
import { seededRandom } from "@/lib/common/random";
import { DEFAULT_POLICY } from "@/lib/schemas/policy";
import { clopperPearson } from "@/lib/stats";
import { drawnCase, sampleFacts } from "@/test/evidence";
import { designOf } from "../calibration/design";
import { frameOf, isSplitBy, splitByJudge, stratumOfCase } from "../calibration/frame";
import { measureJudge } from "../calibration/measure";
import { servedStrata } from "./cover";
import { draw } from "./draw";

const CASES = 2_000;
const RUNS = 200;
const TRUE_RATE = 0.9;

/** 2,000 cases, a tenth of them failing, with two judges that are each right 90% of the time. */
function simulate(seed, rounds) {
  const random = seededRandom(seed);
  const gold = Array.from({ length: CASES }, () => (random() < 0.1 ? "fail" : "pass"));
  const judge = () => gold.map((truth) => (random() < TRUE_RATE === (truth === "fail") ? "fail" : "pass"));
  const sides = { a: judge(), b: judge() };
  const rankKey = Uint8Array.from({ length: 16 }, () => random() * 256);

  let frame = frameOf(Int32Array.from(gold.keys()));
  const drawn = new Map();
  for (const [index, by] of rounds.entries()) {
    for (const key of by) if (!isSplitBy(frame, key)) frame = splitByJudge(frame, key, sides[key]);
    const served = servedStrata(frame, [...drawn.values()]);
    for (const id of draw(frame, {
      size: 200,
      by,
      rankKey,
      round: index + 1,
      isFree: (it) => !drawn.has(it),
      served,
    })) {
      drawn.set(id, drawnCase(id, gold[id], { a: sides.a[id], b: sides.b[id] }));
    }
  }
  const cases = [...drawn.values()].map((it) => ({ ...it, stratum: stratumOfCase(frame, it.caseId) }));
  const design = designOf({ samples: [sampleFacts(frame.strata)], drawn: cases });
  return ["a", "b"].map((key) => measureJudge(design, design.cases, key, DEFAULT_POLICY));
}

const holds = ({ lower, upper }) => lower <= TRUE_RATE && TRUE_RATE <= upper;
const plain = (hits, misses) => clopperPearson({ successes: hits, trials: hits + misses });

describe.each([
  { name: "a random sample", rounds: [[]], stratified: false },
  { name: "a sample stratified on one judge", rounds: [["a"]], stratified: true },
  { name: "a sample stratified on two judges", rounds: [["a", "b"]], stratified: true },
  { name: "five mixed draws", rounds: [["a"], [], ["a", "b"], ["b"], ["a"]], stratified: true },
])("$name", ({ name, rounds, stratified }) => {
  test(`covers the true rates, ${stratified ? "where plain counts do not" : "as plain counts do"}`, async ({
    annotate,
  }) => {
    const runs = Array.from({ length: RUNS }, (_, run) => simulate(`${name} ${run}`, rounds));
    const share = (covers) => runs.filter(covers).length / RUNS;
    const weighted = [0, 1].flatMap((at) => ["tpr", "tnr"].map((rate) => share((run) => holds(run[at][rate]))));
    const unweighted = share(([{ counts }]) => holds(plain(counts.goldPass.pass, counts.goldPass.fail)));
    await annotate(`coverage ${weighted.join(" ")}; of the first judge's TNR by plain counts ${unweighted}`);

    // 95% less two standard errors of 200 runs.
    expect(Math.min(...weighted)).toBeGreaterThanOrEqual(0.92);
    if (stratified) expect(unweighted).toBeLessThan(0.8);
    else expect(unweighted).toBe(weighted[1]);
  });
});
