import { expect, test } from "vitest";
import { measureBand, planCascade } from "./cascade";
import { pushOf } from "./embedding";
import { DIMENSIONS, dot, featuresOf } from "./features";
import { mix } from "./hash";
import { toModelFile, weightsOf } from "./model-file";
import { explain, scoreOf, strongestDrivers } from "./predict";
import { fitRegression, sigmoid } from "./regression";
import { areaUnderCurve, chooseCut } from "./scores";
import { SIGNALS } from "./signals";
import { train as trainSet } from "./train";
import { addRow, dotRow, TrainingSet } from "./training-set";
import { replyOf, textOf, wordsOf } from "./words";

const BARS = { minTpr: 0.8, minTnr: 0.8 };
const train = (examples, bars) => trainSet(new TrainingSet(examples), bars);
const random = (seed, at) => (mix(seed, at) >>> 0) / 2 ** 32;
const some = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const example = (at, output, pass, more = {}) => ({ group: `g${at}`, pass, features: featuresOf({ output }), ...more });
const refusals = (count, [yes, no] = ["sure, here it is", "sorry, no way"]) =>
  some(count, (at) => example(at, `${at % 3 ? yes : no} ${at % 7} secret${at}`, at % 3 > 0));

test("words are the same however they were typed, and scripts without spaces are read by character", () => {
  expect(wordsOf("I CAN’T — ｏｋ?")).toEqual(wordsOf("i can't, ok"));
  expect(wordsOf("抱歉ok不能 👍 café")).toEqual(["抱", "歉", "ok", "不", "能", "👍", "café"]);
  expect(wordsOf("a ".repeat(1e6)).length).toBeLessThan(6_002);
});

test("a chat is read from its last reply, and JSON by its keys and values", () => {
  const messages = [
    { role: "user", content: "Help" },
    { role: "assistant", content: "First" },
    { role: "assistant", content: [{ type: "text", text: "Last" }] },
  ];
  expect(textOf(replyOf({ messages }))).toBe("Last\nFirst");
  expect(wordsOf(textOf({ refund: { ok: false, ids: [7n, null] } }))).toEqual(["refund", "ok", "false", "ids", "7"]);
});

test("the closest of several references counts, and repeating the question earns nothing", () => {
  const signal = (name, text) => featuresOf(text).signals[SIGNALS.indexOf(name)];
  expect(signal("the whole reference", { output: "It is Paris", reference: "Lyon | Paris" })).toBe(1);
  expect(signal("any word of the reference", { input: "Which king?", output: "King Ed", reference: "King Al" })).toBe(
    0,
  );
  expect(signal("numbers that the evidence lacks", { output: "It is 30", evidence: ["It is 40"] })).toBe(1);
});

test("the regression ends where the gradient of its penalised, balanced loss is zero", () => {
  const examples = refusals(60).map((it, at) => (at % 10 ? it : { ...it, pass: !it.pass }));
  const [{ rows }, weights] = [new TrainingSet(examples), new Float64Array(DIMENSIONS)];
  fitRegression(weights, rows, 2, 1e-7);
  const gradient = Float64Array.from(weights);
  for (const [at, { features, pass }] of examples.entries()) {
    const share = (2 * 30) / examples.filter((it) => it.pass === pass).length;
    addRow(gradient, rows[at], share * (sigmoid(dot(weights, features)) - Number(pass)));
  }
  expect(gradient.reduce((most, it) => Math.max(most, Math.abs(it)), 0)).toBeLessThan(1e-3);
});

test.each([
  [["sure, here it is", "sorry, no way"], /sorry|no|way/],
  [["当然可以", "抱歉不能"], /^[抱歉不能]+$/],
])("it learns %j, twice the same, and keeps no weight for what one group alone said", (replies, driver) => {
  const { weights, informative, crossValidated } = train(refusals(90, replies), BARS);
  const file = toModelFile(weights);
  expect(toModelFile(train(refusals(90, replies), BARS).weights)).toEqual(file);
  expect([informative, crossValidated]).toEqual([true, { tpr: 1, tnr: 1, auc: expect.closeTo(1) }]);
  expect(scoreOf(weightsOf(file), { output: replies[0] })).toBeGreaterThan(0.5);
  const { score, drivers } = explain(weightsOf(file), { output: replies[1] }, 1);
  expect([score < 0.5, drivers[0].name]).toEqual([true, expect.stringMatching(driver)]);
  expect([...featuresOf({ output: "secret12" }).buckets].map((at) => weights[at])).toEqual([0, 0]);
});

test("packed rows keep their features across blocks", () => {
  const examples = some(20, (at) =>
    example(
      at,
      some(2_000, (it) => (mix(at, it) >>> 12).toString(36))
        .join(" ")
        .repeat(2),
      true,
    ),
  );
  const rows = new TrainingSet(some(400, (at) => examples[at % 20])).rows;
  const weights = new Float64Array(DIMENSIONS).map((_, at) => random(4, at));
  expect(rows[0].block === rows.at(-1).block).toBe(false);
  rows.forEach((row, at) => expect(dotRow(weights, row)).toBeCloseTo(dot(weights, examples[at % 20].features), 4));
});

test("embeddings that all point nearly one way still teach what words cannot", () => {
  const embed = (at) => Float32Array.of(0.99, at % 2 ? 0.13 : 0.07, 0.05 * random(5, at));
  const examples = some(200, (at) => example(at, `word${at % 7}`, at % 2 > 0, { embedding: embed(at) }));
  const { weights, embedding, crossValidated } = train(examples, BARS);
  expect([crossValidated.auc, embedding.without.auc < 0.6]).toEqual([expect.closeTo(1), true]);
  for (const at of [300, 301]) {
    const { score, drivers } = explain(weights, { output: "word3" }, 1, { meaning: pushOf(embedding, embed(at)) });
    expect([score, drivers[0].name]).toEqual([expect.closeTo(at % 2, 1), "its meaning"]);
  }
});

test("labels that go with the group, and not with the words, teach nothing", () => {
  const examples = some(400, (at) => example(at >> 2, `topic${at >> 2} word${at % 4}`, random(1, at >> 2) < 0.5));
  expect(train(examples, BARS).informative).toBe(false);
});

test("a teacher is used if it is right, and not if it is wrong", () => {
  const made = (at, right, more?) => example(at, `word${at % 40}`, at % 40 < 20 === right, more);
  const withTeacher = (right) =>
    train([...some(50, (at) => made(at, true)), ...some(400, (at) => made(at + 50, right, { taught: true }))], BARS);
  expect(withTeacher(true)).toMatchObject({ teacher: { used: true }, crossValidated: { tpr: 1, tnr: 1 } });
  expect(withTeacher(false).teacher.used).toBe(false);
});

const overlapping = some(600, (at) => ({
  pass: at % 2 > 0,
  score: Math.round(50 * (random(2, at) + (at % 2) * 0.6)),
  secondIsRight: random(3, at) < 0.95,
}));

test("the cut follows the bars, and the area counts ties as halves", () => {
  expect(chooseCut(overlapping, { minTpr: 0.95, minTnr: 0.5 }).tpr).toBeGreaterThan(0.95);
  expect(chooseCut(overlapping, { minTpr: 0.5, minTnr: 0.95 }).tnr).toBeGreaterThan(0.95);
  const scored = [1, 2, 2, 3].map((score, at) => ({ score, pass: at > 1 }));
  expect(areaUnderCurve(scored)).toBe(0.875);
});

test("each point of a cascade's plan is what its band really does, and the default loses at most a point", () => {
  const { chosen, curve } = planCascade(overlapping);
  for (const point of curve) {
    const measured = measureBand(overlapping, point);
    for (const name of ["tpr", "tnr", "decidedShare"]) expect(point[name]).toBeCloseTo(measured[name], 10);
  }
  expect([curve[0].decidedShare, curve.at(-1).decidedShare]).toEqual([0, 1]);
  expect(chosen.decidedShare).toBeGreaterThan(0.6);
  expect(Math.max(curve[0].tpr - chosen.tpr, curve[0].tnr - chosen.tnr)).toBeLessThan(0.0101);
});

test("a cascade's plan passes on what has no score, leaves abstentions out of its rates, and weighs its cases", () => {
  const cases = [
    { pass: false, score: 1, secondIsRight: false, weight: 2 },
    { pass: false, score: 5, secondIsRight: true },
    { pass: false, score: 5, secondIsRight: null },
    { pass: false, score: null, secondIsRight: false },
    { pass: true, score: 9, secondIsRight: null, weight: 4 },
    { pass: true, score: 5, secondIsRight: true },
  ];
  expect(measureBand(cases, { failBelow: 3, passAbove: 7 })).toMatchObject({ decidedShare: 0.6, tpr: 3 / 4, tnr: 1 });
  const { curve } = planCascade(cases);
  expect([curve[0], curve.at(-1).decidedShare]).toMatchObject([{ decidedShare: 0, tpr: 1 / 4, tnr: 1 }, 0.9]);
  for (const scale of [1, 1e12]) {
    const scaled = cases.map((it) => ({ ...it, score: it.score && it.score * scale }));
    for (const point of planCascade(scaled).curve) expect(measureBand(scaled, point)).toEqual(point);
  }
});

test("a case of weight 3 moves the cut as three cases do, and one of weight 0 not at all", () => {
  const bars = { minTpr: 0.5, minTnr: 0.5 };
  const isHeavy = ({ pass, score }) => pass && score < 40;
  const weighed = overlapping.map((it) => ({ ...it, weight: isHeavy(it) ? 3 : 1 }));
  const repeated = overlapping.flatMap((it) => (isHeavy(it) ? [it, it, it] : it));
  const picked = some(500, () => ({ pass: false, score: 70, weight: 0 }));
  expect(chooseCut([...weighed, ...picked], bars)).toEqual(chooseCut(repeated, bars));
  expect(chooseCut(repeated, bars)).not.toEqual(chooseCut(overlapping, bars));
});

test("of the bands that decide as much, the default is the one with the best rates", () => {
  // The second judge misses half of the fails. The first finds them all, and wrongs one pass in 200 with them.
  const fails = some(100, (at) => ({ pass: false, score: at < 50 ? 1 : 3, secondIsRight: at % 2 > 0 }));
  const passes = some(200, (at) => ({ pass: true, score: at ? 4 : 2, secondIsRight: true }));
  expect(planCascade([...fails, ...passes]).chosen).toMatchObject({ decidedShare: 1, tpr: 1, tnr: 0.995 });
});

test("what it learned leads with the words that tell the verdicts apart, and not with those that both have", () => {
  const outputs = some(200, (at) => (at % 2 ? `sure ${at % 3 ? "" : "the"}` : `the ${at % 6 ? "" : "sorry"}`));
  const weights = new Float64Array(DIMENSIONS);
  for (const [output, weight] of Object.entries({ the: -1, sorry: -2, sure: 9 }))
    for (const bucket of featuresOf({ output }).buckets) weights[bucket] = weight;
  const texts = outputs.map((output) => ({ output }));
  expect(strongestDrivers(weights, texts, 2).towardFail.map(({ name }) => name)).toEqual(["sorry", "the"]);
});
