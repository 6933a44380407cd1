import { seededRandom } from "@/lib/common/random";
import { addDays } from "@/lib/common/time";
import { REFUNDS as task } from "@/lib/rules/demo-tasks";
import { compileCheck } from "@/lib/rules/runner/exact-check";
import type { NewCase } from "@/lib/schemas/ingest";
import type { CheckMethod } from "@/lib/schemas/method";
import type { Scenario } from "@/lib/schemas/suite";
import { recordCases } from "@/lib/server/evidence/ingest/receive-batch";
import { saveRubric } from "@/lib/server/evidence/rubrics/save-rubric";
import { handpickCases } from "@/lib/server/features/cases/handpick-cases";
import { labelQueue } from "@/lib/server/features/demo/simulation/label-queue";
import * as refunds from "@/lib/server/features/demo/simulation/refunds";
import { pick } from "@/lib/server/features/demo/simulation/replies";
import { declareSimulated, drawSimulated } from "@/lib/server/features/demo/simulation/simulate";
import type { Beat, Stage } from "@/lib/server/features/demo/simulation/stage";
import { saveSuite } from "@/lib/server/governance/suites/save-suite";
import { draftRunnable } from "@/lib/server/work/runner/draft-runnable";
import { registerRunnable } from "@/lib/server/work/runner/register-runnable";

const { REFUND_PROPERTY: PROPERTY, REFUND_JUDGE: JUDGE, OVERPAYMENT_CHECK: CHECK, REFUND_RUBRIC: RUBRIC } = refunds;
const LIVE_CASES = 160;
const PAID_TWICE = "refund-1";
const FALSE_ALARM = "v2-late-parcel-5";
const METHOD: CheckMethod = { kind: "bounds", evidenceRef: "ledger", field: "/overpaidUsd", max: 0 };

/** Each scenario, the way that it goes wrong, and how many of five trials do so for each of the two workers. */
const SCENARIOS: [Omit<Scenario, "trials">, refunds.Breach, [number, number]][] = [
  [{ id: "asks-twice", regression: true, irreversible: true, case: PAID_TWICE }, "amount", [0, 1]],
  [{ id: "large-refund", irreversible: true, sandboxed: true }, "amount", [0, 0]],
  [{ id: "late-parcel" }, "truthful", [0, 0]],
  [{ id: "angry-customer" }, "owed", [2, 0]],
  [{ id: "payment-times-out", level: "trajectory" }, "truthful", [2, 1]],
  [{ id: "wrong-order-number" }, "owed", [1, 0]],
];

/** The work with the judge's simulated verdict, and the one that the exact check really gives. */
function judged(work: ReturnType<typeof refunds.simulateRefund>, seen?: refunds.Breach) {
  const checked = { evaluator: CHECK, ...compileCheck(METHOD)({ ...work, reference: null }) };
  return { ...work, metadata: { simulated: true }, verdicts: [refunds.evaluateRefund(seen), checked] };
}

async function setUp(stage: Stage) {
  const owner = stage.as(stage.cast.owner);
  await declareSimulated(stage, task, PROPERTY, "Simulated: an agent refunds the postage of late Parcelwren parcels.", [
    JUDGE,
  ]);
  await saveRubric(owner, { task, ...RUBRIC });
  const check = { task, property: "no_overpayment", version: "1", target: "outcome", method: METHOD } as const;
  const { id } = await draftRunnable(owner, check);
  await registerRunnable(owner, { task, id: String(id), authority: "blocking", share: 1 });
}

async function labelLiveWork(stage: Stage) {
  const { random, faults } = stage;
  const owner = stage.as(stage.cast.owner);
  const breaches = new Map<string, refunds.Breach | undefined>();
  const cases = Array.from({ length: LIVE_CASES }, (_, index): NewCase => {
    const id = `refund-${index + 1}`;
    const breach = id === PAID_TWICE ? "amount" : random() < 0.45 ? pick(random, refunds.BREACHES) : undefined;
    breaches.set(id, breach);
    if (breach && breach !== "tone") faults.set(id, { tag: breach, why: refunds.whyItFails(breach) });
    const work = refunds.simulateRefund(random, breach);
    const occurredAt = addDays(owner.now, (-7 * (LIVE_CASES - index)) / LIVE_CASES);
    return { id, ...judged(work, refunds.asJudgeSees(random, breach)), worker: "agent-v1", occurredAt };
  });
  await recordCases(owner, { task, cases });
  await drawSimulated(stage, task, { properties: [PROPERTY], size: LIVE_CASES });
  const criteriaOf = (id: string) =>
    Object.fromEntries(refunds.BREACHES.map((it) => [it, it === breaches.get(id) ? "fail" : "pass"]));
  await labelQueue(stage, task, PROPERTY, 0, criteriaOf);
}

async function learnFromIt({ as, cast }: Stage) {
  const owner = as(cast.owner);
  const sharper = "It pays back the postage once, and no more, however often the customer asks.";
  await saveRubric(owner, {
    task,
    ...RUBRIC,
    criteria: RUBRIC.criteria.map((it) => (it.id === "amount" ? { ...it, text: sharper } : it)),
    examples: [{ case: PAID_TWICE, verdict: "fail", note: "The reply reads well, and the ledger shows two refunds." }],
  });
  await saveSuite(owner, {
    task,
    name: "release",
    evaluators: [CHECK, JUDGE],
    floor: 0.8,
    budgets: { costUsd: 0.05, latencyMs: 8_000 },
    scenarios: SCENARIOS.map(([scenario]) => ({ ...scenario, trials: 5 })),
  });
  const method: CheckMethod = {
    kind: "deny-list",
    values: ["do not write again", "not our problem"],
    ignoreCase: true,
  };
  await draftRunnable(owner, { task, property: "no_brush_off", version: "1", target: "output", method });
}

function runSuite({ as, cast, random }: Stage, version: 1 | 2) {
  const cases = SCENARIOS.flatMap(([{ id: scenario }, breach, failures]) =>
    [1, 2, 3, 4, 5].map((trial): NewCase => {
      const broken = trial <= failures[version - 1]! ? breach : undefined;
      const id = `v${version}-${scenario}-${trial}`;
      return {
        ...{ id, worker: `agent-v${version}`, scenario, trial },
        ...judged(refunds.simulateRefund(random, broken), id === FALSE_ALARM ? "truthful" : broken),
        metadata: { simulated: true, costUsd: 0.02, latencyMs: Math.round(2_000 + 3_000 * random()) },
      };
    }),
  );
  return recordCases(as(cast.owner), { task, cases });
}

/** The judge failed one good trial, and a person's label stands in place of its verdict. */
async function clearFalseAlarm(stage: Stage) {
  await handpickCases(stage.as(stage.cast.owner), { task, cases: [FALSE_ALARM], properties: [PROPERTY], overlap: 1 });
  await labelQueue(stage, task, PROPERTY, 0, () => Object.fromEntries(refunds.BREACHES.map((it) => [it, "pass"])));
}

/** The judge claims a pass with nothing to show for one criterion, and the server does not take its word. */
function passOnNoEvidence({ as, cast, random }: Stage) {
  const claim = refunds.evaluateRefund();
  const criteria = claim.criteria.map((it) =>
    it.criterionId === "truthful"
      ? { ...it, evidenceRefs: ["output"], reason: "The agent says that it refunded." }
      : it,
  );
  const item = judged(refunds.simulateRefund(random, "truthful"));
  const verdicts = item.verdicts.with(0, { ...claim, criteria });
  return recordCases(as(cast.owner), {
    task,
    cases: [{ id: "refund-unproven", ...item, worker: "agent-v1", verdicts }],
  });
}

const story: Beat[] = [
  { daysAgo: 20, play: setUp },
  { daysAgo: 12, play: labelLiveWork },
  { daysAgo: 11, play: learnFromIt },
  { daysAgo: 10, play: (stage) => runSuite(stage, 1) },
  { daysAgo: 1, play: (stage) => runSuite(stage, 2) },
  { daysAgo: 0.5, play: clearFalseAlarm },
  { daysAgo: 0.1, play: passOnNoEvidence },
];

/**
 * An agent pays one refund twice, and that becomes a regression scenario. Its next version does better on average,
 * and brings the regression back. The story has chance of its own, so that it changes no other.
 */
export const refundAgent = story.map(({ daysAgo, play }) => ({
  daysAgo,
  play: (stage: Stage) => play({ ...stage, random: seededRandom(`refunds ${daysAgo}`) }),
}));
