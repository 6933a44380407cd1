import { beforeAll, expect, test } from "vitest";
import { testConsole } from "@/test/console";
import { importNq301, JUDGES } from "./nq301";

const app = testConsole();
let owner, path;
beforeAll(async () => {
  owner = await app.person("owner");
  ({ path } = await importNq301(app, owner));
});

test("davinci-003 is below the bar on long answers, and gpt-4 raises no alert", async () => {
  await owner.post(`${path}/monitor`);
  const alertsOf = async (key) => (await owner.get(`${path}/alerts?evaluator=${key}`)).alerts;
  const alerts = await alertsOf(JUDGES.davinci003);
  expect(alerts).toContainEqual(expect.objectContaining({ kind: "class_below", class: "long" }));
  expect(await alertsOf(JUDGES.gpt4)).toEqual([]);

  const { nextStep } = alerts.find((it) => it.class === "long");
  expect((await owner.get(nextStep.href)).cases).toHaveLength(37);
});

test("with every case labelled, each judge's corrected pass rate is that of the people", async () => {
  for (const [evaluator, raw] of [
    [JUDGES.gpt4, 768 / 1488],
    [JUDGES.bem, 671 / 1490],
  ]) {
    expect(await owner.get(`${path}/pass-rate?evaluator=${evaluator}`)).toMatchObject({
      raw: expect.closeTo(raw, 6),
      corrected: { estimate: expect.closeTo(816 / 1490, 6) },
      method: "stratified",
    });
  }
});

test("gpt-4 and davinci-003 look alike overall, and differ on long answers", async () => {
  const { paired } = await owner.get(`${path}/comparison?a=${JUDGES.gpt4}&b=${JUDGES.davinci003}`);
  expect(paired.tpr.difference.estimate).toBeCloseTo((583 - 581) / 674, 6);
  expect(paired.tpr.difference.lower).toBeLessThan(0);
  const { difference } = paired.classes.find((it) => it.class === "long").tpr;
  expect(difference.estimate).toBeCloseTo((54 - 30) / 67, 6);
  expect(difference.lower).toBeGreaterThan(0);
});
