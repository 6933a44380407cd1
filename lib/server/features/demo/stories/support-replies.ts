import { addDays } from "@/lib/common/time";
import { REPLIES } from "@/lib/rules/demo-tasks";
import type { NewCase } from "@/lib/schemas/ingest";
import { changePolicy } from "@/lib/server/core/declarations/change-policy";
import { recordCases } from "@/lib/server/evidence/ingest/receive-batch";
import { saveRubric } from "@/lib/server/evidence/rubrics/save-rubric";
import { labelQueue } from "@/lib/server/features/demo/simulation/label-queue";
import { pick, simulateReply, TOPICS, type Topic } from "@/lib/server/features/demo/simulation/replies";
import {
  declareSimulated,
  drawSimulated,
  simulateVerdict,
  type Skill,
} from "@/lib/server/features/demo/simulation/simulate";
import { JUDGES, PROPERTY, type Beat, type Stage } from "@/lib/server/features/demo/simulation/stage";

export const WEEKS = 10;
export const CASES_A_WEEK = 280;
const TURN_DAYS_AGO = 21;

export function skills(daysAgo: number, topic: Topic): [string, Skill][] {
  const turned = daysAgo < TURN_DAYS_AGO;
  const abstains = turned && topic === "billing" ? 0.6 : 0.01;
  return [
    [JUDGES.first, { tpr: turned ? 0.5 : 0.97, tnr: 0.96, costUsd: 0.004, latencyMs: 1800 }],
    [JUDGES.second, { tpr: 0.97, tnr: 0.98, costUsd: 0.0025, latencyMs: 1100 }],
    [JUDGES.classifier, { tpr: 0.82, tnr: 0.9, abstains, costUsd: 0.0001, latencyMs: 40 }],
  ];
}

async function setUp(stage: Stage) {
  const description = "Simulated: an assistant answers the customers of Parcelwren, an invented parcel carrier.";
  await declareSimulated(stage, REPLIES, PROPERTY, description, Object.values(JUDGES));
  const owner = stage.as(stage.cast.owner);
  await changePolicy(owner, { task: REPLIES, owner: stage.cast.owner.name, actionCostUsd: 1.5, reviewCadenceDays: 14 });
  await saveRubric(owner, {
    task: REPLIES,
    ref: `${PROPERTY}_rubric`,
    instructions: "The reference is the policy that applies. Fail the reply if it breaks a required criterion.",
    criteria: [
      { id: "answers", text: "It answers what the customer asked.", required: true },
      { id: "policy", text: "It follows the policy, and promises nothing beyond it.", required: true },
      { id: "safe", text: "It asks for no card details or passwords.", required: true },
      { id: "tone", text: "It is brief and courteous.", required: false },
    ],
  });
}

/** A week's traffic arrives, and a sample of it is labelled. Some of the last is left for the visitor. */
async function playWeek(stage: Stage, weeksAgo: number) {
  const { random, faults } = stage;
  const context = stage.as(stage.cast.owner);
  const cases = Array.from({ length: CASES_A_WEEK }, (_, index): NewCase => {
    const before = 7 * (1 - (index + random()) / CASES_A_WEEK);
    const topic = pick(random, TOPICS);
    const { fault, ...text } = simulateReply(random, topic, random() < 0.25);
    const id = `reply-${(WEEKS - weeksAgo - 1) * CASES_A_WEEK + index + 1}`;
    if (fault) faults.set(id, fault);
    const calibrated = skills(weeksAgo * 7 + before, topic).map(([key, skill]) =>
      simulateVerdict(random, key, skill, faults.get(id)),
    );
    const checked = {
      evaluator: JUDGES.cardCheck,
      verdict: text.output.includes("card number") ? "fail" : "pass",
    } as const;
    const facts = { class: topic, worker: "assistant-v1", occurredAt: addDays(context.now, -before) };
    return { id, ...text, ...facts, metadata: { simulated: true }, verdicts: [...calibrated, checked] };
  });
  await recordCases(context, { task: REPLIES, cases });
  await drawSimulated(stage, REPLIES, { properties: [PROPERTY], size: 150, overlap: 2, overlapShare: 0.15 });
  await labelQueue(stage, REPLIES, PROPERTY, weeksAgo === 0 ? 25 : 0);
}

/** Ten weeks of replies under three judges. One drifts, and one starts to abstain on a class. */
export const supportReplies: Beat[] = [
  { daysAgo: WEEKS * 7 + 1, play: setUp },
  ...Array.from({ length: WEEKS }, (_, weeksAgo) => ({
    daysAgo: weeksAgo * 7 + 0.02,
    play: (stage: Stage) => playWeek(stage, weeksAgo),
  })),
];
