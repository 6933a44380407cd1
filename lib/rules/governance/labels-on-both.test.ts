import { expect, test } from "vitest";
import { labelsOnBoth } from "./labels-on-both";

const NO_TRAFFIC = { pass: 0, fail: 0 };

/** A random sample of 1,000 with a tenth of failures. `gain` and `loss` are shares of each gold class. */
function labelled(hit, gain, loss) {
  const tally = (cases) => {
    const cells = [1, -1, 0].map((value, at) => ({ value, count: cases * [gain, loss, 1 - gain - loss][at] }));
    return [{ strata: [{ size: 100_000, labelled: 1_000, cells }] }];
  };
  const candidate = { overall: { tpr: { estimate: hit }, tnr: { estimate: hit } }, traffic: NO_TRAFFIC };
  return labelsOnBoth(candidate, { paired: { tpr: tally(100), tnr: tally(900) } }, 0.05);
}

const unlabelled = (differ) =>
  labelsOnBoth({ traffic: NO_TRAFFIC }, { paired: { tpr: [], tnr: [] }, agreement: { cases: 1_000, differ } }, 0.05);

// Simulated successions of two equal .90 judges took a median of 1,380 and of 480 such labels.
test.each([
  ["independent errors", 180, 1_380],
  ["half of their errors shared", 90, 480],
])("with no labels yet, equal judges with %s are forecast about what they take", (_, differ, median) => {
  expect(unlabelled(differ) / median).toBeGreaterThan(0.7);
  expect(unlabelled(differ) / median).toBeLessThan(1.4);
});

test("labels so far count, a better candidate needs fewer, and one beyond the margin is out of reach", () => {
  expect(labelled(0.9, 0.09, 0.09)).toBeLessThan(unlabelled(180));
  expect(labelled(0.92, 0.09, 0.07)).toBeLessThan(labelled(0.9, 0.09, 0.09));
  expect(labelled(0.82, 0.02, 0.1)).toBeNull();
});
