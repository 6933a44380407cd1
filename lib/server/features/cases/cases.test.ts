import { beforeAll, describe, expect, test } from "vitest";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { writeLabels } from "@/lib/server/evidence/gold/write-labels";
import { aCase, judgeKey, newTask, putLabels, queuedCases } from "@/test/builders";
import { testConsole } from "@/test/console";

const app = testConsole();
let owner, reviewer, path, name;
const [a, b] = [judgeKey("a"), judgeKey("b")];
const idsOf = async (query, caller = owner, at = path) =>
  (await caller.get(`${at}/cases?${new URLSearchParams(query)}`)).cases.map(({ id }) => id).join(" ");

beforeAll(async () => {
  [owner, reviewer] = [await app.person("owner"), await app.person("reviewer")];
  ({ path, name } = await newTask(owner, { judges: ["a", "b"] }));
  const on = (day, fields = {}) => ({ occurredAt: `2026-05-0${day}T10:00:00Z`, ...fields });
  const retried = [
    { evaluator: a, verdict: "error" },
    { evaluator: a, verdict: "pass", attempt: 2, reason: "Looks right" },
    { evaluator: a, verdict: "fail", attempt: 3 },
  ];
  const cases = [
    aCase("c1", {}, on(1, { class: "long", verdicts: retried, input: 'Il a dit "Été"\nà 100%' })),
    aCase("c2", { a: "pass", b: "fail" }, on(2, { class: "long", worker: "v2", reference: { city: "日本語" } })),
    aCase("c3", { a: "fail", b: "fail" }, on(3, { metadata: { note: "secret" } })),
    aCase("c4", { a: "insufficient-evidence" }, on(4, { output: "\u0001".repeat(500) })),
    aCase("c5", { a: "error" }, on(5)),
    aCase("c6", {}, on(6)),
  ];
  await owner.post(`${path}/cases`, { cases });
  const task = await loadTask(app.db, name);
  const known = await storedCases(app.db, task.id, ["c1", "c2", "c3"]);
  const voice = { userId: reviewer.id, rater: `user:${reviewer.id}`, sighted: false };
  const labels = [
    { ...voice, caseId: known.get("c1").id, verdict: "fail", reason: "Wrong year", tags: ["dates", "facts"] },
    { ...voice, caseId: known.get("c2").id, verdict: "fail" },
    { ...voice, caseId: known.get("c3").id, verdict: "pass", tags: ["facts"] },
  ];
  await app.db.transaction((tx) => writeLabels(tx, task, "quality", labels, app.now));
});

describe("the list", () => {
  test.each([
    [{}, "c6 c5 c4 c3 c2 c1"],
    [{ class: "long" }, "c2 c1"],
    [{ worker: "v2" }, "c2"],
    [{ from: "2026-05-02", to: "2026-05-03" }, "c3 c2"],
    [{ evaluator: b }, "c3 c2"],
    [{ evaluator: a, verdict: "pass" }, "c2 c1"],
    [{ evaluator: a, verdict: "error" }, "c5"],
    [{ evaluator: a, verdict: "abstained" }, "c4"],
    [{ verdict: "fail" }, "c3 c2"],
    [{ evaluator: a, differsFrom: b }, "c2"],
    [{ evaluator: a, verdict: "decided" }, "c3 c2 c1"],
    [{ evaluator: a, verdict: "undecided" }, "c5 c4"],
    [{ verdict: "undecided" }, "c5 c4"],
    [{ evaluator: a, alsoJudgedBy: b }, "c3 c2"],
    [{ evaluator: b, alsoJudgedBy: a, alsoVerdict: "fail" }, "c3"],
    [{ unclassed: "true", evaluator: b }, "c3"],
    [{ latest: "2", to: "2026-05-03", class: "long" }, "c2"],
    [{ latest: "4", gold: "settled" }, "c3"],
    [{ gold: "settled" }, "c3 c2 c1"],
    [{ gold: "fail" }, "c2 c1"],
    [{ gold: "fail", to: "2026-05-01" }, "c1"],
    [{ gold: "none" }, "c6 c5 c4"],
    [{ gold: "any", untagged: "true" }, "c2"],
    [{ tag: "facts" }, "c3 c1"],
    [{ q: '"été"\nà' }, "c1"],
    [{ q: "%" }, "c1"],
    [{ q: "日本" }, "c2"],
    [{ q: "C5" }, "c5"],
    [{ q: "secret" }, ""],
  ])("%o gives %s, and its count agrees", async (query, expected) => {
    expect(await idsOf(query)).toBe(expected);
    const count = expected ? expected.split(" ").length : 0;
    expect(await owner.get(`${path}/case-count?${new URLSearchParams(query)}`)).toEqual({ count, exact: true });
  });

  test("a row has the judge's reason beside the person's, and the start of a long text", async () => {
    const { cases } = await owner.get(`${path}/cases`);
    expect(cases.at(-1)).toMatchObject({
      input: 'Il a dit "Été"\nà 100%',
      verdicts: [{ evaluator: a, verdict: "pass", reason: "Looks right" }],
      gold: [{ verdict: "fail", reasons: [{ by: "reviewer", reason: "Wrong year" }], tags: ["dates", "facts"] }],
    });
    expect(cases[2].output).toBe(`${"\u0001".repeat(49)}…`);
  });

  test("pages hold each case once, across steps and equal times, while new cases arrive", async () => {
    const big = await newTask(owner);
    const cases = Array.from({ length: 700 }, (_, n) => aCase(n, { a: n % 3 ? "pass" : "fail" }));
    await owner.post(`${big.path}/cases`, { cases });
    await putLabels(app, reviewer, big.name, Object.fromEntries(cases.map(({ id }) => [id, "pass"])));
    const failed = cases.map(({ id }) => id).filter((id) => id % 3 === 0);
    for (const filter of ["", "&gold=pass"]) {
      const seen = [];
      for (let cursor = ""; cursor !== null;) {
        const page = await owner.get(`${big.path}/cases?verdict=fail&limit=78&cursor=${cursor}${filter}`);
        seen.push(...page.cases.map(({ id }) => id));
        cursor = page.nextCursor;
        await owner.post(`${big.path}/cases`, { cases: [aCase(`new ${filter} ${seen.length}`, { a: "fail" })] });
      }
      expect(seen).toEqual(failed.toReversed());
    }
  });

  test.each([
    "evaluator=nobody",
    "property=other",
    `differsFrom=${a}`,
    "alsoVerdict=pass",
    "gold=maybe",
    "cursor=x",
    "from=soon",
  ])("%s is refused", async (query) => expect((await owner.try.get(`${path}/cases?${query}`)).status).toBe(422));

  test.each(["pipeline", "evaluator"])("a key of kind %s learns no gold, by any route", async (kind) => {
    const key = await app.key(kind);
    for (const route of ["cases", "cases/c1", "export?format=jsonl", "export?format=csv"]) {
      const { status, text } = await key.try.get(`${path}/${route}`);
      expect([status, text]).toEqual([200, expect.not.stringMatching(/gold|labels|Wrong year|dates|:human:/)]);
    }
    for (const filter of ["gold=fail", "gold=none", "tag=facts", "untagged=true", "counted=true"]) {
      for (const route of ["cases?", "case-count?", "export?format=csv&"]) {
        expect((await key.try.get(`${path}/${route}${filter}`)).status).toBe(403);
      }
    }
  });
});

test("misses and false alarms are grouped by tag", async () => {
  expect(await owner.get(`${path}/mistakes?evaluator=${a}`)).toEqual({
    misses: {
      cases: 2,
      untagged: 1,
      tags: [
        { tag: "dates", cases: 1 },
        { tag: "facts", cases: 1 },
      ],
    },
    falseAlarms: { cases: 1, untagged: 0, tags: [{ tag: "facts", cases: 1 }] },
  });
});

describe("hand-picking", () => {
  const pick = (at, cases) => owner.try.post(`${at}/handpicks`, { cases, properties: ["quality"] });

  test("queues a case once, leaves a labelled one alone, and queues nothing if one is unknown", async () => {
    expect((await pick(path, ["c4", "nowhere"])).status).toBe(404);
    expect((await pick(path, ["c6", "c1", "c5", "c6"])).body).toMatchObject({ queued: 2, alreadyLabelled: 1 });
    expect((await pick(path, ["c6"])).body).toMatchObject({ queued: 0, alreadyQueued: 1 });
    expect(await queuedCases(app, name)).toEqual(["c6", "c5"]);
  });

  test("a hand-picked case has gold and does not count", async () => {
    const own = await newTask(owner);
    await owner.post(`${own.path}/cases`, { cases: [aCase("drawn", { a: "pass" })] });
    await owner.post(`${own.path}/samples`, { properties: ["quality"], size: 1 });
    await owner.post(`${own.path}/cases`, { cases: [aCase("picked", { a: "pass" })] });
    await pick(own.path, ["picked"]);
    await putLabels(app, reviewer, own.name, { drawn: "pass", picked: "pass" });
    expect(await idsOf({ gold: "pass" }, owner, own.path)).toBe("picked drawn");
    expect(await idsOf({ counted: "true" }, owner, own.path)).toBe("drawn");
    expect(await idsOf({ counted: "true", evaluator: a }, owner, own.path)).toBe("drawn");
  });
});
