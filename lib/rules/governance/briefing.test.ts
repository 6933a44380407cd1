import { expect, test } from "vitest";
import { judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { governedTask } from "@/test/governance";
import { blindSpotsOf, consequencesOf, stateAfter } from "./briefing";

const app = testConsole();

test("what a governor is told beforehand is what approval then does", async () => {
  const task = await governedTask(app, { judges: ["a", "b"] });
  const { owner, path } = task;
  await owner.patch(`${path}/policy`, { minPassRate: 0.5, margin: 0.2 });
  await task.label({ passes: 120, fails: 60 });

  async function approve(proposal) {
    const { evidence } = await owner.get(`/motions/${(await task.pass(proposal)).id}`);
    expect(stateAfter(evidence)).toEqual((await owner.get(`${path}/governance`)).state);
    return { told: consequencesOf(evidence).join(" "), unknown: blindSpotsOf(evidence).join(" ") };
  }

  await approve({ kind: "succession", candidate: judgeKey("a") });
  const handoff = await approve({ kind: "succession", candidate: judgeKey("b") });
  expect(handoff.told).toContain(`${judgeKey("a")} becomes advisory`);
  // 60 of 60 has a lower bound of 0.025 ** (1 / 60), which is 94%.
  expect(handoff.unknown).toContain("could miss as many as 6% of failures");

  const promotion = await approve({ kind: "autonomy", to: "hotl" });
  expect(promotion.unknown).toContain("the task has no suite");

  const { declaration, latestVersion } = await task.read();
  const evaluators = declaration.evaluators.map((it) => ({ ...it, authority: "blocking" }));
  await owner.post("/tasks", { ...declaration, evaluators, version: latestVersion + 1 });
  const declared = await approve({ kind: "declaration" });
  expect(declared.told).toContain(`${judgeKey("a")} starts suspended`);
  expect(declared.unknown).toBe("");
});
