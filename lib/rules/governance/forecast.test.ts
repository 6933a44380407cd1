import { describe, expect, test } from "vitest";
import { DEFAULT_POLICY } from "@/lib/schemas/policy";
import { figuresOf } from "../calibration/measure";
import { advisoryEvaluator, starterDeclaration } from "../declarations";
import { inPlainWords } from "../plain-names";
import { applyEntry } from "../task-state";
import { consequencesOf } from "./briefing";
import { forecastsOf } from "./forecast";
import { judgeShares } from "./judge-shares";
import { whatGetsThrough } from "./what-gets-through";
import { whatItCosts } from "./what-it-costs";

const at = "2026-01-01T00:00:00.000Z";
const key = (version) => `quality:llm_judge:${version}`;

/** A judge from the counts of one sample's strata. A count that is left out cannot occur in its stratum. */
function judge(version, strata, { missingVerdicts = 0, costUsd = null, groups = {} } = {}) {
  const add = (it, names) => names.reduce((total, name) => total + (it[name] ?? 0), 0);
  const [fails, passes] = [
    ["caught", "missed"],
    ["passed", "alarms"],
  ];
  const [decided, undecided] = [
    [...fails, ...passes],
    ["heldFails", "heldPasses"],
  ];
  const tally = (ones, zeros, sums?) => [
    {
      groups: sums,
      strata: strata.map((it) => {
        const labelled = add(it, [...decided, ...undecided]);
        const cell = (names, value) => (names.some((name) => name in it) ? [{ value, count: add(it, names) }] : []);
        return { size: it.size ?? labelled, labelled, cells: [...cell(ones, 1), ...cell(zeros, 0)] };
      }),
    },
  ];
  const shown = { tpr: tally(["caught"], ["missed"], groups.tpr), tnr: tally(["passed"], ["alarms"]) };
  const tallies = {
    ...{ shown, tested: shown, abstained: tally([], [...decided, ...undecided]), error: tally(undecided, decided) },
    undecided: tally(undecided, decided, groups.all),
    undecidedIn: { tpr: tally(["heldFails"], fails), tnr: tally(["heldPasses"], passes) },
  };
  const total = (...names) => strata.reduce((all, it) => all + add(it, names), 0);
  const counts = { goldFail: { error: total("heldFails") }, goldPass: { error: total("heldPasses") } };
  return {
    ...{ key: key(version), property: "quality", classes: [], uncounted: { missingVerdicts } },
    overall: { ...figuresOf(tallies, DEFAULT_POLICY), tallies, counts },
    traffic: {
      ...{ pass: total("missed", "passed"), fail: total("caught", "alarms") },
      ...{ abstained: 0, error: total(...undecided), costUsd },
    },
  };
}

// 1,000 labelled cases, of which people failed 100.
const NEW = { caught: 82, missed: 13, heldFails: 5, passed: 855, alarms: 30, heldPasses: 15 };
const OLD = { caught: 79, missed: 21, passed: 860, alarms: 40 };
const [candidate, incumbent] = [judge("new", [NEW], { costUsd: 0.001 }), judge("old", [OLD], { costUsd: 0.004 })];

function stateAt(position, { blocking = ["old"], ...changes } = {}, declared = {}) {
  const judges = ["new", "old"].map((version) => ({
    ...advisoryEvaluator({ property: "quality", technique: "llm_judge", version }),
    authority: blocking.includes(version) ? "blocking" : "advisory",
  }));
  const starter = starterDeclaration("replies", "quality", judges);
  const declaration = { ...starter, position_policy: { ...starter.position_policy, ...declared } };
  const positions = [{ scope: null, position, since: at }];
  const event = { type: "task.declared", declaration, policy: DEFAULT_POLICY, positions };
  return { ...applyEntry(null, { event, at }), suspended: [], ...changes };
}

const grounds = (basis, facts) => ({ task: "replies", at, basis, facts });
const handoff = (basis, incumbents = [incumbent], own = candidate) =>
  grounds(basis, { kind: "succession", candidate: own, incumbents });
const said = (answers) => answers.flatMap(({ lead, notes }) => [lead, ...notes]).join(" ");
const lead = (it) => whatGetsThrough(it)[0].lead;

describe("a judge's mistakes as shares of all cases", () => {
  test("on a random sample they have the exact binomial interval", () => {
    const { misses, falseAlarms, failures } = judgeShares(candidate);
    // The Clopper-Pearson interval for 13 of 1,000.
    expect(misses).toMatchObject({
      estimate: 0.013,
      lower: expect.closeTo(0.00694, 5),
      upper: expect.closeTo(0.02213, 5),
    });
    expect(falseAlarms.estimate).toBeCloseTo(0.03, 9);
    expect(failures.estimate).toBeCloseTo(0.1, 9);
  });

  test("a sample that took more of the judge's fails is weighted back", () => {
    const strata = [
      { size: 1_000, caught: 80, alarms: 20 },
      { size: 9_000, missed: 2, passed: 98 },
    ];
    const { misses, falseAlarms, failures } = judgeShares(judge("new", strata));
    // 2% of 9,000 are missed, and 80% of 1,000 are caught. Unweighted, 41% of the labels are failures.
    expect([misses, falseAlarms, failures].map((it) => it.estimate)).toEqual(
      [0.018, 0.02, 0.098].map((it) => expect.closeTo(it, 9)),
    );
    // All the doubt is in the 100 labels of the passed cases: 0.9 of the exact interval for 2 of 100 is 0.0022 to 0.063.
    expect(misses.lower).toBeCloseTo(0.0022, 3);
    expect(misses.upper).toBeCloseTo(0.063, 2);
  });

  test("five copies of each case say no more than one", () => {
    const once = { caught: 16, missed: 4, passed: 170, alarms: 10 };
    const copies = Object.fromEntries(Object.entries(once).map(([name, count]) => [name, count * 5]));
    const sums = (groups, hits) => ({
      ...{ groups, cases: groups * 5, total: hits * 5, squares: hits * 5, mm: groups * 25 },
      ...{ hm: hits * 25, hh: hits * 25, withHit: hits, withMiss: groups - hits },
    });
    const grouped = judgeShares(judge("new", [copies], { groups: { all: sums(200, 0), tpr: sums(20, 16) } }));
    expect(grouped.misses.upper).toBeCloseTo(judgeShares(judge("new", [once])).misses.upper, 9);
  });

  test("cases that a judge never saw do not pass for cases that it held", () => {
    const halfSeen = judge("old", [{ ...OLD, heldFails: 100, heldPasses: 900 }], { missingVerdicts: 1_000 });
    expect(judgeShares(halfSeen).misses.estimate).toBeCloseTo(0.021, 9);
  });
});

describe("what gets through after a handoff", () => {
  test("is the candidate's misses against the incumbent's, less what is held", () => {
    const motion = handoff(stateAt("hotl"));
    expect(lead(motion)).toBe("About 13 failures in every 1,000 cases would get through, against 21 now.");
    expect(said(whatGetsThrough(motion))).toContain("room for 6 to 23. The two ranges overlap");
    expect(said(whatItCosts(motion))).toMatch(
      /about 20 of every 1,000 cases, against none now.*mistake: 30 in every 1,000 \(20 to 43\), against 40 now.*\$1.00 with Quality judge new and \$4.00 with Quality judge old/,
    );
  });

  test("puts an incumbent that was measured in a worse period on the same share of failures", () => {
    const worse = judge("old", [{ caught: 158, missed: 42, passed: 760, alarms: 40 }]);
    expect(lead(handoff(stateAt("hotl"), [worse]))).toContain("against 21 now");
  });

  test.each([
    ["the incumbent is suspended", handoff(stateAt("hotl", { suspended: [key("old")] }))],
    ["the last judge fell back", handoff(stateAt("hotl", { blocking: [], withPeople: ["quality"] }), [])],
    [
      "a suspension is lifted",
      grounds(stateAt("hotl", { blocking: ["new"], suspended: [key("new")] }), { kind: "lift", candidate }),
    ],
  ])("is set against people where %s", (_, motion) => {
    expect(lead(motion)).toBe(
      "About 13 failures in every 1,000 cases would get through. Now none does unless a person passes it.",
    );
  });

  test("is set against every failure where nothing guards the work now", () => {
    expect(lead(handoff(stateAt("hotl", { blocking: [] }), []))).toMatch(/^About 13 .* against 100 now\.$/);
  });

  test("is nothing unseen while a person approves each case", () => {
    expect(lead(handoff(stateAt("hitl")))).toBe("No failure would get through unless a person passes it, as now.");
    expect(said(whatGetsThrough(handoff(stateAt("hitl"))))).toContain("to catch: 13 in every 1,000 cases (6 to 23)");
  });

  test("is every failure where the judge runs after the action", () => {
    const motion = handoff(stateAt("hotl", {}, { hotl: "async" }));
    expect(said(whatGetsThrough(motion))).toMatch(/^About 100 failures .* as now\..*no judge runs before the action/);
    expect(said(whatItCosts(motion))).not.toContain("blocked by mistake");
  });

  test("is never said to be none", () => {
    const flawless = judge("new", [{ caught: 20, missed: 0, passed: 80, alarms: 0 }]);
    // 1 - 0.025 ** (1 / 100) is 0.0362.
    expect(lead(handoff(stateAt("hotl", { blocking: [] }), [], flawless))).toMatch(
      /^Up to 37 failures in every 1,000 cases could/,
    );
  });

  test("cannot be known from evidence that has no strata", () => {
    const old = (it) => ({ ...it, overall: { ...it.overall, tallies: undefined, undecidedIn: undefined } });
    const motion = handoff(stateAt("hotl"), [old(incumbent)], old(candidate));
    expect(said(whatGetsThrough(motion))).toMatch(/cannot be known.*Quality judge new misses 14% of failures/);
  });
});

describe("what a handoff costs", () => {
  const cost = (motion) => whatItCosts(motion)[0];

  test("a judge that was run on a stratified sample alone is not taken to fail half the traffic", () => {
    const strata = [
      { size: 1_000, caught: 80, alarms: 10, heldFails: 10 },
      { size: 9_000, missed: 2, passed: 98 },
    ];
    // It fails 90 in 100 of the first 1,000 cases, and decides nothing on the other 10.
    const { after } = cost(handoff(stateAt("hotl"), [incumbent], judge("new", strata))).loads;
    expect([after.allow, after.hold, after.block]).toEqual([0.9, 0.01, 0.09].map((it) => expect.closeTo(it, 9)));
  });

  test("a class that the gate holds now is not passed off as no work", () => {
    const { overall } = judge("old", [{ caught: 2, missed: 38, passed: 60, alarms: 0 }]);
    const said = cost(handoff(stateAt("hotl"), [{ ...incumbent, classes: [{ class: "long", measure: overall }] }]));
    expect(said.lead).toBe(
      "People would decide about 20 of every 1,000 cases. Now they decide none, apart from the class “long”, which the gate holds.",
    );
    expect(said.loads).toBeUndefined();
  });

  test("names a gating judge that it leaves out, a missing cost and a task in shadow", () => {
    const basis = stateAt("hotl");
    const tone = { ...basis.declaration.evaluators.find(({ version }) => version === "old"), property: "tone" };
    const declaration = { ...basis.declaration, evaluators: [...basis.declaration.evaluators, tone] };
    const motion = handoff(
      { ...basis, declaration: { ...declaration, deployment: "shadow" } },
      [incumbent],
      judge("new", [NEW]),
    );
    expect(cost(motion).notes).toEqual(
      expect.arrayContaining([
        "This leaves out the cases that Tone judge old would hold or block.",
        "No cost is known for Quality judge new.",
        "The task is in shadow, so none of this is enforced yet.",
      ]),
    );
  });
});

test("going into shadow or out of it is not said to leave things as they are", () => {
  const deployed = (deployment) => {
    const state = stateAt("hitl", { blocking: [] });
    return { ...state, declaration: { ...state.declaration, deployment } };
  };
  const brief = (from, to) => {
    const motion = grounds(deployed(from), {
      kind: "declaration",
      declaration: { ...deployed(to).declaration, version: 2 },
    });
    return [consequencesOf(motion)[1], lead(motion), whatItCosts(motion)[0].lead];
  };
  expect(brief("active", "shadow")).toEqual([
    "The task goes into shadow: the gate still answers, but nothing is enforced.",
    "The gate would stop no failure, since nothing is enforced in shadow.",
    "People would decide no case, since none is held in shadow. Now they decide every case that no evaluator blocks.",
  ]);
  expect(brief("shadow", "active")).toEqual([
    "The task becomes active: the gate's answers are enforced.",
    "No failure would get through unless a person passes it.",
    "People would decide every case that no evaluator blocks. Now they decide no case, since none is held in shadow.",
  ]);
});

describe("what gets through after other motions", () => {
  const cells = [
    { value: 1, count: 196 },
    { value: 0, count: 4 },
  ];
  const gold = [{ property: "quality", all: [{ strata: [{ size: 200, labelled: 200, cells }] }] }];
  const tested = { scope: null, gold, guards: [key("old")] };
  const promotion = { kind: "autonomy", ...tested, from: "hitl", to: "hotl", worker: "w", graders: [incumbent] };

  test("a promotion lets through what people fail among the cases that the guards pass", () => {
    const motion = grounds(stateAt("hitl"), promotion);
    // The Clopper-Pearson interval for 4 of 200 is 0.0055 to 0.0504.
    expect(said(whatGetsThrough(motion))).toMatch(
      /^About 20 failures would get through in every 1,000 cases that go ahead.*unless a person.*5 to 51/,
    );
    expect(whatItCosts(motion)[0].lead).toBe("People would decide none of every 1,000 cases, against 881 now.");
  });

  test("labels that no guard filtered give only a ceiling", () => {
    expect(lead(grounds(stateAt("hitl"), { ...promotion, guards: undefined }))).toMatch(
      /^At most about 20 failures in every 1,000 cases would/,
    );
  });

  test("a new worker's figure is not passed off as the old one's", () => {
    const basis = stateAt("hotl", { workers: [{ scope: null, worker: "w" }] });
    const swap = { kind: "worker", worker: "w2", scopes: [null], gold: [], passRates: [tested], graders: [] };
    expect(forecastsOf(grounds(basis, swap))).toMatchObject([{ now: { kind: "unknown" }, after: { kind: "share" } }]);
  });

  test.each([
    [
      { kind: "fallback", evaluator: key("old"), predecessor: null },
      /^No failure would get through unless a person passes it\.$/,
    ],
    [{ kind: "demotion", scope: null, from: "hotl", to: "hitl", escape: null }, /^No failure would get through unless/],
    [{ kind: "policy", change: { minTpr: 0.5 } }, /misses up to 500 of every 1,000 failures, against 200 now/],
    [{ kind: "mend", act: { kind: "undo" }, lostWork: [] }, /cannot be known/],
  ])("%j", (facts, expected) => {
    const motion = grounds(stateAt("hotl"), facts);
    expect(lead(motion)).toMatch(expected);
    expect(whatItCosts(motion)).toHaveLength(1);
  });
});

test.each([
  [
    "Give reply_quality:llm_judge:judge-v2 authority, in place of tone:classifier:1.5.",
    "Give Reply quality judge v2 authority, in place of Tone classifier 1.5.",
  ],
  ["Promote from hitl to hotl, with w", "Promote from “a person approves each case” to “a person watches”, with w"],
  ["Undo the import from hitl.csv at 10:30:15", "Undo the import from hitl.csv at 10:30:15"],
])("a stored sentence reads in plain words: %s", (stored, plain) => expect(inPlainWords(stored)).toBe(plain));
