import { REPLIES } from "@/lib/rules/demo-tasks";
import type { NewMotion, NewVote } from "@/lib/schemas/motion";
import { changePolicy } from "@/lib/server/core/declarations/change-policy";
import { findTask } from "@/lib/server/core/tasks/find-task";
import { JUDGES, type Beat, type Stage } from "@/lib/server/features/demo/simulation/stage";
import { askGate } from "@/lib/server/governance/gate/ask-gate";
import { proposeMotion } from "@/lib/server/governance/motions/propose-motion";
import { castVote } from "@/lib/server/governance/motions/vote";
import { suspendFailingJudges } from "@/lib/server/governance/suspension/suspend-judges";

const ASKED = 12;

const propose = ({ as, cast }: Stage, motion: NewMotion) => proposeMotion(as(cast.owner), { task: REPLIES, ...motion });

/** The owner proposes, and the governor answers a few hours later. */
function decided(daysAgo: number, motion: NewMotion, vote: Omit<NewVote, "evidenceSha256">): Beat[] {
  async function answer({ as, cast }: Stage) {
    const context = as(cast.governor);
    const { id, evidenceSha256 } = await context.db.orm.motion.findFirstOrThrow({
      where: { task: { name: REPLIES }, reason: motion.reason },
      select: { id: true, evidenceSha256: true },
    });
    await castVote(context, { id: String(id), evidenceSha256, ...vote });
  }
  return [
    { daysAgo, play: (stage) => propose(stage, motion) },
    { daysAgo: daysAgo - 0.15, play: answer },
  ];
}

/** The assistant's runtime asks the gate about its newest replies. */
async function askAboutNewest({ as, cast }: Stage) {
  const context = as(cast.owner);
  const cases = await context.db.orm.case.findMany({
    where: { taskId: (await findTask(context, REPLIES)).id },
    select: { externalId: true },
    orderBy: { occurredAt: "desc" },
    take: ASKED,
  });
  for (const { externalId: id } of cases) await askGate(context, { task: REPLIES, id });
}

async function noticeDrift({ as, cast }: Stage) {
  const context = as(cast.owner);
  await suspendFailingJudges({ ...context, task: await findTask(context, REPLIES) });
}

/** The first judge earns authority and the task a promotion. The judge drifts, and the visitor decides what follows. */
export const handoffs: Beat[] = [
  // The worker only drafts, and a judge stops its bad drafts, so its own bars are low.
  {
    daysAgo: 70.5,
    play: ({ as, cast }) => changePolicy(as(cast.owner), { task: REPLIES, minPassRate: 0.65, maxEscapeRate: 0.4 }),
  },
  ...decided(
    46,
    { kind: "succession", candidate: JUDGES.first, reason: "Three weeks of labels show that it clears both bars." },
    { decision: "approve", reason: "Both rates are well over their bars, in every class. Keep sampling weekly." },
  ),
  ...decided(
    39,
    { kind: "autonomy", to: "hotl", reason: "The judge now stops bad replies, so no one need approve each one." },
    { decision: "approve", reason: "Agreed, as long as the weekly sample goes on." },
  ),
  ...[28, 21, 0].map((daysAgo) => ({ daysAgo: daysAgo + 0.015, play: askAboutNewest })),
  ...[14, 7].map((daysAgo) => ({ daysAgo: daysAgo + 0.015, play: noticeDrift })),
  ...decided(
    5,
    { kind: "policy", policy: { minTpr: 0.5 }, reason: "Held replies are piling up. A lower bar would free them." },
    { decision: "reject", reason: "That lets half of the bad replies through. Replace the judge instead." },
  ),
  {
    daysAgo: 0.005,
    play: (stage) =>
      propose(stage, {
        kind: "succession",
        candidate: JUDGES.second,
        reason: "judge-v1 drifted and is suspended, so people decide every reply. judge-v2 has held steady throughout.",
      }),
  },
];
