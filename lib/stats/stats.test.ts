import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "@/lib/common/random";
import {
  approves,
  bettingEValue,
  clopperPearson,
  cohenKappa,
  differenceOfShares,
  krippendorffNominal,
  passAtK,
  passHatK,
  weightedRate,
} from ".";

const SEEDED = { seed: 1, numRuns: 200 };
const count = fc.nat(300);

test("with no misses the lower bound is the nth root of 2.5%", () => {
  expect(clopperPearson({ successes: 30, trials: 30 }).lower).toBeCloseTo(0.025 ** (1 / 30), 12);
});

test("equal weights give Clopper-Pearson", () => {
  const property = fc.property(count, count, fc.integer({ min: 1, max: 50 }), (hits, misses, weight) => {
    const stratum = { size: 1000 * weight, labelled: 1000, hitPossible: true, missPossible: true };
    const rate = weightedRate({
      strata: [
        { ...stratum, hits, misses: 0 },
        { ...stratum, hits: 0, misses },
      ],
    });
    const exact = clopperPearson({ successes: hits, trials: hits + misses });
    expect([rate.lower, rate.upper]).toEqual([expect.closeTo(exact.lower, 9), expect.closeTo(exact.upper, 9)]);
  });
  fc.assert(property, SEEDED);
});

test("a weighted interval holds its estimate and stays within 0 and 1", () => {
  const stratum = fc.record({ size: fc.integer({ min: 601, max: 1e6 }), hits: count, misses: count });
  const property = fc.property(fc.array(stratum, { minLength: 1, maxLength: 5 }), (strata) => {
    const { estimate, lower, upper } = weightedRate({
      strata: strata.map((it) => ({ ...it, labelled: 601, hitPossible: true, missPossible: true })),
    });
    const points = [0, lower, estimate ?? lower, upper, 1];
    expect(points).toEqual(points.toSorted((a, b) => a - b));
  });
  fc.assert(property, SEEDED);
});

test("looking after every ten labels approves a judge that is on the bar in under 5% of runs", () => {
  const random = seededRandom("looks");
  const isApproved = (rate) => {
    let hits = 0;
    for (let labels = 1; labels <= 1_000; labels++) {
      hits += Number(random() < rate);
      const cells = [
        { value: 1, weight: 1, count: hits },
        { value: 0, weight: 1, count: labels - hits },
      ];
      if (labels % 10 === 0 && approves(bettingEValue({ cells, nullMean: 0.8 }))) return true;
    }
    return false;
  };
  const share = (rate) => Array.from({ length: 400 }, () => isApproved(rate)).filter(Boolean).length / 400;
  expect(share(0.8)).toBeLessThan(0.05);
  expect(share(0.9)).toBe(1);
});

test.each([
  [30, 0.02, 0.02],
  [30, 0.3, 0.05],
  [200, 0.1, 0.08],
  [200, 0.5, 0.4],
])("a paired difference on %i cases, of %f and %f, is covered at least 95%% of the time", (trials, a, b) => {
  const random = seededRandom("pairs");
  const shares = Array.from({ length: trials + 1 }, (_, successes) => clopperPearson({ successes, trials }));
  const covered = Array.from({ length: 1_000 }, () => {
    const draws = Array.from({ length: trials }, random);
    const [onlyA, onlyB] = [draws.filter((it) => it < a), draws.filter((it) => it >= 1 - b)];
    const { lower, upper } = differenceOfShares(shares[onlyA.length], shares[onlyB.length]);
    return lower <= a - b && a - b <= upper;
  });
  expect(covered.filter(Boolean).length).toBeGreaterThanOrEqual(950);
});

test("agreement is undefined, not perfect, when everyone always says the same", () => {
  expect(
    cohenKappa({
      matrix: [
        [7, 0],
        [0, 0],
      ],
    }).kappa,
  ).toBeNull();
  expect(krippendorffNominal({ ratingsByCase: [["pass", "pass"]] }).alpha).toBeNull();
});

test("pass@k and pass^k count the subsets of tries", () => {
  // Of the 6 pairs among 4 tries of which 2 pass, 1 has both passing and 1 has neither.
  expect(passHatK({ trials: 4, passes: 2, k: 2 }).value).toBeCloseTo(1 / 6);
  expect(passAtK({ trials: 4, passes: 2, k: 2 }).value).toBeCloseTo(5 / 6);
});
