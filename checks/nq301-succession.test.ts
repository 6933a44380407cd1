import { beforeAll, expect, test } from "vitest";
import { testConsole } from "@/test/console";
import { bundleFaults } from "@/test/governance";
import { importNq301, JUDGES } from "./nq301";

const app = testConsole();
let owner, governor, path;
beforeAll(async () => {
  [owner, governor] = [await app.person("owner"), await app.person("governor")];
  ({ path } = await importNq301(app, owner));
});

const propose = (candidate) =>
  owner.try.post(`${path}/motions`, { kind: "succession", candidate, reason: "It was measured on NQ301" });

async function unmet(candidate) {
  const { status, error } = await propose(candidate);
  expect([status, error.code]).toEqual([422, "not_eligible"]);
  return Object.fromEntries(error.details.flatMap(({ name, ok, message }) => (ok ? [] : [[name, message]])));
}

test("with bars of .80 and .80, no judge has shown enough", async () => {
  expect(await unmet(JUDGES.gpt4)).toEqual({ meets_bar: expect.stringMatching(/passes good work.*more labels/) });
  expect((await unmet(JUDGES.davinci003)).meets_bar).toMatch(/not yet shown to meet the bar/);
  expect((await unmet(JUDGES.bem)).meets_bar).toMatch(/below the bar/);
});

test("with bars of .80 and .75, gpt-4 takes blocking authority, and the task stays at hitl", async () => {
  app.advance(0.01);
  await owner.patch(`${path}/policy`, { minTnr: 0.75 });
  const { id, evidenceSha256 } = (await propose(JUDGES.gpt4)).body;
  const vote = { decision: "approve", evidenceSha256, reason: "Both rates are over their bars" };
  expect(await governor.post(`/motions/${id}/votes`, vote)).toEqual({ status: "approved" });

  const { position, evaluators } = await owner.get(path);
  const blocking = evaluators.filter((it) => it.authority === "blocking" && !it.suspended).map(({ key }) => key);
  expect([position, blocking]).toEqual(["hitl", ["correctness:human:1", JUDGES.gpt4]]);
  const { facts, influences } = (await governor.get(`/motions/${id}`)).evidence;
  expect(facts.candidate.overall.counts.goldFail).toEqual({ fail: 583, pass: 89, abstained: 2, error: 0 });
  expect(influences).toMatchObject({ imported: 1490, versionsTried: 3, policyChanges: [{ fields: ["minTnr"] }] });
});

test("bem is refused", async () => {
  expect((await unmet(JUDGES.bem)).meets_bar).toMatch(/not yet shown to meet the bar/);
});

test("davinci-003 is refused for its long answers", async () => {
  expect(await unmet(JUDGES.davinci003)).toMatchObject({
    no_class_below: expect.stringMatching(
      /^In the class “long”, Correctness judge \S*davinci-003 catches failures 45%[^“]*$/,
    ),
  });
});

test("older verdicts still say that gpt-4 was advisory, and a new one that it blocks", async () => {
  const [{ id: older }] = (await owner.get(`${path}/cases?limit=1`)).cases;
  const verdicts = [{ evaluator: JUDGES.gpt4, verdict: "fail" }];
  await owner.post(`${path}/cases`, { cases: [{ id: "newer", input: "Who?", output: "No one", verdicts }] });
  const authorityOn = async (id) =>
    (await owner.get(`${path}/cases/${id}`)).verdicts.find((it) => it.evaluator === JUDGES.gpt4).authority;
  expect([await authorityOn(older), await authorityOn("newer")]).toEqual(["advisory", "blocking"]);
  expect((await owner.post(`${path}/cases/newer/gate`)).decision).toBe("block");
  expect(await bundleFaults(governor)).toEqual([]);
});
