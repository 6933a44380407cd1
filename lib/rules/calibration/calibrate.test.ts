import { describe, expect, test } from "vitest";
import { seededRandom } from "@/lib/common/random";
import { DEFAULT_POLICY } from "@/lib/schemas/policy";
import { drawnCase, JUDGE, NEW_JUDGE, NOW, randomCalibrationData, sampleFacts } from "@/test/evidence";
import { calibrate } from "./calibrate";
import { designOf } from "./design";
import { freshFor } from "./freshness";
import { labelsRange } from "./labels-range";
import { statusOf } from "./status";

function read(evidence, changes = {}, judge = {}) {
  const policy = { ...DEFAULT_POLICY, ...changes };
  const { overall, drift } = calibrate(evidence, { ...NEW_JUDGE, ...judge }, policy, NOW);
  return { ...overall, drift, ...statusOf(overall, policy, NOW, drift.standingAlarm !== null) };
}

const perfect = (count, fields?) => [
  [count, "fail", "fail", fields],
  [count, "pass", "pass", fields],
];

describe("status", () => {
  test.each([
    ["meets", "both rates pass the test", perfect(40)],
    ["uncalibrated", "there are 29 pairs", [...perfect(14), [1, "pass", "pass"]]],
    ["below", "a rate is wholly under its bar, even on few pairs", [[10, "fail", "pass"]]],
    [
      "below",
      "abstentions and errors together are over the cap",
      [...perfect(40), [12, "pass", "abstained"], [12, "pass", "error"]],
    ],
    ["below", "it is also stale", [[40, "fail", "pass", { daysAgo: 90 }]]],
    ["stale", "it is past the age limit", perfect(40, { daysAgo: 31 })],
    ["inconclusive", "the interval clears the bar but the test does not", [...perfect(18)]],
    ["inconclusive", "no failure has been labelled", [[500, "pass", "pass"]]],
    ["inconclusive", "open disputes, settled against it, undo the test", [...perfect(40), [8, "disputed", "pass"]]],
    [
      "inconclusive",
      "over a tenth could not be settled",
      [...perfect(40), [5, "ambiguous", "pass"], [4, "cannot-judge", "pass"]],
    ],
    ["meets", "just under a tenth could not be settled", [...perfect(40), [8, "ambiguous", "pass"]]],
  ])("is %s when %s", (status, _, runs) => expect(read(randomCalibrationData(...runs)).status).toBe(status));

  test("abstentions, errors and disputes are outside the rates, and counted beside them", () => {
    const reading = read(
      randomCalibrationData(
        [9, "fail", "fail"],
        [1, "fail", "pass"],
        [2, "fail", "abstained"],
        [1, "fail", "error"],
        [3, "disputed", "pass"],
      ),
    );
    expect(reading.counts.goldFail).toEqual({ fail: 9, pass: 1, abstained: 2, error: 1 });
    expect([reading.tpr.estimate, reading.tnr.estimate, reading.setAside.disputed]).toEqual([0.9, null, 3]);
    expect(reading.abstentionRate.estimate).toBeCloseTo(2 / 13);
  });

  test("the labels that it asks for do settle it, and half of them do not", () => {
    const at = (factor) =>
      read(
        randomCalibrationData(
          [18 * factor, "fail", "fail"],
          [2 * factor, "fail", "pass"],
          [80 * factor, "pass", "pass"],
        ),
      );
    const factor = 1 + at(1).labelsNeeded / 100;
    expect([at(Math.ceil(factor)).status, at(Math.floor(factor / 2)).status]).toEqual(["meets", "inconclusive"]);
  });
});

test("the range of labels to settle a status holds the number that it takes in most runs", () => {
  const random = seededRandom("range");
  const runs = Array.from({ length: 40 }, () => {
    const labels = Array.from({ length: 3_000 }, () => {
      const gold = random() < 0.4 ? "fail" : "pass";
      return [1, gold, random() < 0.9 === (gold === "fail") ? "fail" : "pass"];
    });
    const after = (count) => read(randomCalibrationData(...labels.slice(0, count)));
    const start = after(100);
    if (start.status !== "inconclusive") return [];
    const { least, most } = labelsRange(start, DEFAULT_POLICY);
    let needed = 10;
    while (needed < 2_900 && after(100 + needed).status === "inconclusive") needed = Math.ceil(needed * 1.3);
    return [needed >= least && needed <= (most ?? Infinity)];
  }).flat();
  expect(runs.length).toBeGreaterThan(30);
  expect(runs.filter(Boolean).length / runs.length).toBeGreaterThan(0.75);
});

describe("calibration age", () => {
  const age = (...runs) => read(randomCalibrationData(...perfect(40, { daysAgo: 50 }), ...runs)).ageDays;

  test("a few fresh labels do not renew it", () => expect(age(...perfect(14))).toBe(50));
  test("nor do many of one gold class", () => expect(age([100, "pass", "pass"], [9, "fail", "fail"])).toBe(50));
  test("minLabels, with ten in each class, do", () => expect(age([20, "pass", "pass"], [10, "fail", "fail"])).toBe(0));

  test("a pair is as old as the older of its label and its verdict", () => {
    const evidence = randomCalibrationData(...perfect(40, { daysAgo: 50 }));
    for (const { gold } of evidence.drawn) gold.labelledAt = NOW.getTime();
    expect(read(evidence).ageDays).toBe(50);
  });
});

describe("drift", () => {
  const good = perfect(40, { daysAgo: 20 });
  const misses = (count, daysAgo) => [count, "fail", "pass", { daysAgo }];

  test("the eighth miss in a row alarms, and the period restarts at the next pair", () => {
    expect(read(randomCalibrationData(...good, misses(7, 10))).drift.newAlarms).toEqual([]);
    const reading = read(randomCalibrationData(...good, misses(10, 10)));
    expect(reading).toMatchObject({ status: "below", pairs: 2, drift: { newAlarms: [{ rate: "tpr" }] } });
  });

  test("a judge that was never shown good cannot drift, nor on the day that it is", () => {
    expect(read(randomCalibrationData(...perfect(10, { daysAgo: 20 }), misses(30, 10))).drift.newAlarms).toEqual([]);
    expect(read(randomCalibrationData(...perfect(400, { daysAgo: 20 }), misses(20, 20))).drift.newAlarms).toEqual([]);
  });

  test("an alarm stands until the new period passes the test", () => {
    const after = (count) =>
      read(randomCalibrationData(...good, misses(8, 10), ...perfect(count, { daysAgo: 2 }))).status;
    expect([after(18), after(40)]).toEqual(["below", "meets"]);
  });

  test("the threshold grows with the labels of the last year", () => {
    const alarms = (hits, daysAgo) =>
      read(randomCalibrationData(...perfect(40, { daysAgo: 500 }), [hits, "fail", "fail", { daysAgo }], misses(10, 5)))
        .drift.newAlarms.length;
    expect([alarms(100, 30), alarms(2_000, 30), alarms(2_000, 400)]).toEqual([1, 0, 1]);
  });

  test("the cases of one group share one step", () => {
    const copies = [30, "fail", "pass", { daysAgo: 10, group: "one question" }];
    expect(read(randomCalibrationData(...good, copies)).drift.newAlarms).toEqual([]);
  });

  test("an alarm waits three days for fails to be confirmed, unless the score is twice the threshold", () => {
    const unconfirmed = (count, daysAgo) => {
      const evidence = randomCalibrationData(...good, misses(count, daysAgo));
      for (const { gold } of evidence.drawn.slice(80)) gold.awaitsConfirmation = true;
      return read(evidence).drift;
    };
    expect(unconfirmed(10, 2)).toMatchObject({ newAlarms: [], waitsUntil: NOW.getTime() + 86_400_000 });
    expect([unconfirmed(10, 3), unconfirmed(15, 2)].map((it) => it.newAlarms.length)).toEqual([1, 1]);
  });

  test("labels given after a handoff are watched whatever their case's day, and earlier ones cannot clear the alarm", () => {
    const evidence = randomCalibrationData(...perfect(400, { daysAgo: 20 }), misses(9, 21));
    for (const { gold } of evidence.drawn.slice(800)) gold.labelledAt = NOW.getTime();
    const trustedAt = new Date(NOW.getTime() - 1_000);
    expect([read(evidence).status, read(evidence, {}, { trustedAt }).status]).toEqual(["meets", "below"]);
  });

  test("a recorded alarm stays, though later labels of earlier cases would have hidden it", () => {
    const [alarm] = read(randomCalibrationData(...good, misses(9, 10))).drift.newAlarms;
    const evidence = randomCalibrationData(...good, misses(9, 10), [200, "fail", "fail", { daysAgo: 10 }]);
    expect(read(evidence).drift.standingAlarm).toBeNull();
    expect(read({ ...evidence, alarms: { [JUDGE]: [alarm] } }).drift).toMatchObject({
      newAlarms: [],
      periodAfter: alarm.order,
    });
  });
});

describe("strata with nothing left to draw", () => {
  const evidence = (small, state) => ({
    samples: [
      sampleFacts([
        { size: 1_000, verdicts: {} },
        { size: small, verdicts: {} },
      ]),
    ],
    drawn: [
      ...Array.from({ length: 50 }, (_, id) => drawnCase(id, "pass", {})),
      ...Array.from({ length: small }, (_, id) => drawnCase(100 + id, state, {}, { stratum: 1, daysAgo: 9 })),
    ],
  });
  const fresh = freshFor({}, { ...NEW_JUDGE, registeredAt: NOW });

  test("keep their older labels while they hold under 1% of the cases", () => {
    expect(designOf(evidence(10, "fail"), { fresh }).cases).toHaveLength(60);
    expect(designOf(evidence(11, "fail"), { fresh })).toMatchObject({
      cases: { length: 0 },
      leftOut: [{ emptyStrata: 1 }],
    });
  });

  test("do not block their sample when people could settle none of their cases", () => {
    expect(designOf(evidence(2, "cannot-judge")).leftOut).toEqual([]);
    expect(designOf(evidence(2, null)).leftOut).toHaveLength(1);
  });
});
