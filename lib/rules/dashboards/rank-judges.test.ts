import { expect, test } from "vitest";
import { seededRandom } from "@/lib/common/random";
import { DAY_MS } from "@/lib/common/time";
import { DEFAULT_POLICY } from "@/lib/schemas/policy";
import { drawnCase, NEW_JUDGE, NOW, sampleFacts } from "@/test/evidence";
import { calibrate } from "../calibration/calibrate";
import { describeRanking } from "./describe-ranking";
import { leadOver, rankJudges } from "./rank-judges";

/** `rows` are `[count, gold, the judges that are wrong, fields?]`. `pasts` changes what is known of some judges. */
function contest(keys, rows, pasts = {}, { policy = DEFAULT_POLICY, sources = undefined } = {}) {
  let id = 0;
  const drawn = rows.flatMap(([count, gold, wrong, fields]) => {
    const said = (key) => (wrong.includes(key) === (gold === "pass") ? "fail" : "pass");
    const verdicts = Object.fromEntries([...keys].map((key) => [key, said(key)]));
    return Array.from({ length: count }, () => drawnCase(++id, gold, verdicts, fields?.(id)));
  });
  const data = { samples: [sampleFacts([{ size: 100_000, verdicts: {} }])], drawn, alarms: {}, sources };
  const judges = [...keys].map((key) => {
    const judge = { ...NEW_JUDGE, key, ...pasts[key] };
    return { judge, calibration: calibrate(data, judge, policy, NOW) };
  });
  const ranked = rankJudges(judges, policy, NOW);
  return ranked.map((it, at) => ({
    name: it.judge.key,
    status: it.status,
    costPerVerdictUsd: null,
    lead: at ? leadOver(ranked[0], it, { data, policy, judges: judges.length }) : null,
  }));
}

const RIGHT = [
  [150, "fail", ""],
  [150, "pass", ""],
];
const results = (ranked) => ranked.map(({ name, lead }) => `${name} ${lead?.result ?? "leads"}`);

test("a lead is real only where the same cases show it", () => {
  const ranked = contest("cba", [...RIGHT, [20, "fail", "c"], [2, "fail", "b"]]);
  expect(results(ranked)).toEqual(["a leads", "b not-shown", "c real"]);
  expect(ranked[2].lead).toMatchObject({ cases: 322, leaderBetterAt: ["tpr"], leaderWorseAt: [] });
  expect(describeRanking(ranked).lead).toMatch(
    /^By a test strict enough to check every day, its lead over b could be luck\. About [\d,]+ more labels like these would tell it from b\. It is shown to be better than c\.$/,
  );
  const traded = contest("ab", [...RIGHT, [20, "fail", "b"], [15, "pass", "a"]]);
  expect(results(traded)).toEqual(["a leads", "b trade-off"]);
  expect(describeRanking(traded).lead).toBe("b is better at passing good work.");
});

test("the same lead takes more evidence among many judges, and less where its cases are copies", () => {
  const rows = [...RIGHT, [11, "fail", "bcdefghijkl"]];
  expect(contest("ab", rows)[1].lead.result).toBe("real");
  expect(contest("abcdefghijkl", rows)[1].lead.result).toBe("not-shown");
  const copies = [...RIGHT, [11, "fail", "b", () => ({ group: "one" })]];
  expect(contest("ab", copies)[1].lead.result).toBe("not-shown");
});

test("labels that a judge may have been tuned to win it no lead", () => {
  const old = () => ({ daysAgo: 9 });
  const rows = [
    [150, "fail", "", old],
    [150, "pass", "", old],
    [20, "fail", "a", old],
  ];
  const late = { b: { registeredAt: new Date(NOW.getTime() - DAY_MS) } };
  expect(results(contest("ab", rows))).toEqual(["b leads", "a real"]);
  expect(results(contest("ab", rows, late))).toEqual(["a leads", "b untested"]);
  const [, second] = contest("ab", [...rows, ...RIGHT], late);
  expect(second.lead).toMatchObject({ result: "not-shown", cases: 300, labelsNeeded: null });
});

test.each([true, false])("nor do the cases that it was built from, with freshGold %s", (freshGold) => {
  const built = (groups) => ({ groups: new Set(groups), readNothingElse: true, stages: [] });
  const sources = new Map([
    ["a", built(Array.from({ length: 20 }, (_, at) => `g${301 + at}`))],
    ["b", built(Array.from({ length: 30 }, (_, at) => `g${1 + at}`))],
  ]);
  const own = (id) => ({ group: `g${id}` });
  const rows = [...RIGHT.map((row) => [...row, own]), [20, "fail", "b", own]];
  const [, second] = contest("ab", rows, {}, { policy: { ...DEFAULT_POLICY, freshGold }, sources });
  expect(second.lead).toMatchObject({ result: "not-shown", cases: 270 });
});

test("of twelve equal judges, the one that comes first is seldom said to beat any", () => {
  const [random, keys, runs] = [seededRandom("equal judges"), [..."abcdefghijkl"], 40];
  const claims = Array.from({ length: runs }, () => {
    const rows = Array.from({ length: 300 }, (_, at) => [
      1,
      at % 2 ? "pass" : "fail",
      keys.filter(() => random() < 0.12),
    ]);
    return contest(keys, rows).some(({ lead }) => lead?.leaderBetterAt.length);
  });
  expect(claims.filter(Boolean).length / runs).toBeLessThanOrEqual(0.05);
}, 60_000);
