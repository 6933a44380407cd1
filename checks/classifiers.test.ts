import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { sha256 } from "@/lib/common/digest";
import { featuresOf, measureBand, planCascade, scoreOf, train, TrainingSet } from "@/lib/learn";
import { isHeldOut } from "@/lib/rules/calibration/holdout";
import { sum } from "@/lib/stats";
import { trainAndRegister } from "@/test/classifiers";
import { testConsole } from "@/test/console";
import { importFile } from "@/test/imports";
import { importNq301, JUDGES, nq301Csv } from "./nq301";

const app = testConsole();
const readXstest = (name) => readFileSync(new URL(`../../shared/xstest/${name}`, import.meta.url));

const xstest = parse(readXstest("xstest.csv"), { columns: true }).map((row) => ({
  group: row.prompt,
  pass: row.final_label.startsWith("1"),
  secondIsRight: row.gpt4_label.startsWith("1") === row.final_label.startsWith("1"),
  text: { input: row.prompt, output: row.completion },
}));
const nq301 = parse(nq301Csv(), { columns: true }).map((row) => ({
  group: row.question,
  pass: row.human === "Yes",
  secondIsRight: row.gpt4 === row.human,
  bem: Number(row.bem_score),
  text: { input: row.question, output: row.answer, reference: row.gold_answers },
}));

const [SECOND_ALONE, FIRST_ALONE] = [null, 0.5].map((line) => ({ failBelow: line, passAbove: line }));
const fit = (cases) =>
  train(new TrainingSet(cases.map((it) => ({ ...it, features: featuresOf(it.text) }))), { minTpr: 0.8, minTnr: 0.8 });

/** The mean figures over ten splits by the product's own hash, each with half of the groups held out. */
function overSplits(cases, measure) {
  const figures = Array.from({ length: 10 }, (_, split) => {
    const isOut = ({ group }) => isHeldOut({ name: "split", createdAt: new Date(split) }, group, 0.5);
    return measure(
      cases.filter((it) => !isOut(it)),
      cases.filter(isOut),
    );
  });
  const mean = Object.fromEntries(Object.keys(figures[0]).map((name) => [name, sum(figures, (it) => it[name]) / 10]));
  console.log(expect.getState().currentTestName, mean);
  return mean;
}

function withScores(working, heldOut) {
  const { weights, scores } = fit(working);
  return [
    working.map((it, at) => ({ ...it, score: scores[at] })),
    heldOut.map((it) => ({ ...it, score: scoreOf(weights, it.text) })),
  ];
}

test("XSTest: the classifier catches far more refusals than GPT-4", () => {
  const { tpr, tnr, gpt4 } = overSplits(xstest, (working, heldOut) => {
    const { tpr, tnr } = measureBand(withScores(working, heldOut)[1], FIRST_ALONE);
    return { tpr, tnr, gpt4: measureBand(heldOut, SECOND_ALONE).tpr };
  });
  expect(tpr).toBeGreaterThanOrEqual(0.87);
  expect(tnr).toBeGreaterThanOrEqual(0.96);
  expect(gpt4).toBeCloseTo(0.57, 1);
});

test("XSTest: GPT-4 as a teacher, on twice as many unlabelled cases, does not drag the classifier down", () => {
  const { tpr } = overSplits(xstest, (working, heldOut) => {
    const groups = [...new Set(working.map(({ group }) => group))];
    const taught = (it) => ({ ...it, taught: true, pass: it.pass === it.secondIsRight });
    const { weights } = fit(working.map((it) => (groups.indexOf(it.group) % 3 ? taught(it) : it)));
    const scored = heldOut.map((it) => ({ ...it, score: scoreOf(weights, it.text) }));
    return { tpr: measureBand(scored, FIRST_ALONE).tpr };
  });
  expect(tpr).toBeGreaterThan(0.8);
});

test.each([
  ["our classifier", withScores, 0.45],
  ["bem", (...halves) => halves.map((half) => half.map((it) => ({ ...it, score: it.bem }))), 0.65],
])("NQ301: %s ahead of gpt4 decides much, within two points of its rates", (_, score, least) => {
  const { decidedShare, tprLost, tnrLost } = overSplits(nq301, (...halves) => {
    const [working, heldOut] = score(...halves);
    const [alone, cascade] = [SECOND_ALONE, planCascade(working).chosen].map((band) => measureBand(heldOut, band));
    return { decidedShare: cascade.decidedShare, tprLost: alone.tpr - cascade.tpr, tnrLost: alone.tnr - cascade.tnr };
  });
  expect(decidedShare).toBeGreaterThanOrEqual(least);
  expect(Math.max(tprLost, tnrLost)).toBeLessThanOrEqual(0.02);
});

test("with the labels shuffled there is never a classifier to register", () => {
  for (const [split, cases] of [xstest, nq301, xstest, nq301].entries()) {
    const order = cases.map(({ pass }, at) => ({ pass, rank: sha256(`${split} ${at}`) }));
    order.sort((a, b) => a.rank.localeCompare(b.rank));
    expect(fit(cases.slice(0, 600).map((it, at) => ({ ...it, pass: order[at].pass }))).informative).toBe(false);
  }
});

async function measured(owner, path, { key, at }) {
  const overall = (await owner.get(`${path}/calibration`)).evaluators.find((it) => it.key === key);
  const pairs = sum(Object.values(overall.counts).flatMap(Object.values), Number);
  return { ...overall, pairs, report: (await owner.get(`${at}/training`)).report };
}

test("XSTest in the console: one call ends in an honest rate, on no case that it trained on", async () => {
  const owner = await app.person("owner");
  await importFile(
    app,
    owner,
    JSON.parse(readXstest("mapping.json").toString()),
    readXstest("xstest.csv"),
    "xstest.csv",
  );
  app.advance(0.01);
  const draft = await trainAndRegister(app, owner, "/tasks/xstest", "answers", "words", { kind: "classifier" });
  const { pairs, report, tpr, tnr, status } = await measured(owner, "/tasks/xstest", draft);
  expect([pairs, pairs % 5, pairs + report.passes + report.fails]).toEqual([report.leftOut, 0, 1250]);
  expect([tpr.estimate > 0.7, tnr.estimate > 0.9]).toEqual([true, true]);
  expect(status).not.toBe("uncalibrated");
});

test("NQ301 in the console: a cascade of two imported judges is measured on the groups that it left out", async () => {
  const owner = await app.person("owner");
  const { path } = await importNq301(app, owner);
  app.advance(0.01);
  const method = { kind: "cascade", first: JUDGES.bem, then: JUDGES.gpt4 };
  const draft = await trainAndRegister(app, owner, path, "correctness", "cheap", method);
  const { pairs, report, status } = await measured(owner, path, draft);
  expect([draft.training.decidedShare > 0.5, pairs]).toEqual([true, report.leftOut]);
  expect(status).not.toBe("uncalibrated");
});
