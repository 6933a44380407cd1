import { beforeAll, expect, test } from "vitest";
import { testConsole } from "@/test/console";
import { importNq301 } from "./nq301";

const app = testConsole();
let owner, path;
beforeAll(async () => {
  owner = await app.person("owner");
  ({ path } = await importNq301(app, owner));
});

const read = async (query = "") =>
  Object.fromEntries((await owner.get(`${path}/calibration${query}`)).evaluators.map((it) => [it.version, it]));
const statuses = async (query) => Object.values(await read(query)).map(({ status }) => status);

test.each([
  ["gpt-4", "", [583, 89, 2, 679, 137], 0.8676, 0.8321],
  ["davinci-003", "", [581, 93, 0, 667, 149], 0.862, 0.8174],
  ["bem", "", [602, 72, 0, 599, 217], 0.8932, 0.7341],
  ["gpt-4", "?class=long", [54, 12, 1, 161, 22], 0.8182, 0.8798],
  ["davinci-003", "?class=long", [30, 37, 0, 165, 18], 0.4478, 0.9016],
  ["bem", "?class=long", [45, 22, 0, 137, 46], 0.6716, 0.7486],
])("%s%s has the right counts and rates", async (version, query, counts, tpr, tnr) => {
  const {
    counts: { goldFail, goldPass },
    ...reading
  } = (await read(query))[version];
  expect([goldFail.fail, goldFail.pass, goldFail.abstained, goldPass.pass, goldPass.fail]).toEqual(counts);
  expect([reading.tpr.estimate, reading.tnr.estimate]).toEqual([expect.closeTo(tpr, 4), expect.closeTo(tnr, 4)]);
});

test("the statuses follow the bars, and long answers give davinci-003 away", async () => {
  const { "gpt-4": gpt4 } = await read();
  expect([gpt4.tpr.lower, gpt4.tpr.upper, gpt4.eValues.tnr]).toEqual([
    expect.closeTo(0.8294, 4),
    expect.closeTo(0.8999, 4),
    expect.closeTo(1.3, 1),
  ]);
  expect(await statuses()).toEqual(["inconclusive", "inconclusive", "below"]);
  await owner.patch(`${path}/policy`, { minTnr: 0.75 });
  expect(await statuses()).toEqual(["meets", "meets", "inconclusive"]);
  expect((await statuses("?class=long")).slice(0, 2)).toEqual(["inconclusive", "below"]);
});
