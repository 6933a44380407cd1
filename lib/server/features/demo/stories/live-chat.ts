import { seededRandom } from "@/lib/common/random";
import { addDays } from "@/lib/common/time";
import { CHAT } from "@/lib/rules/demo-tasks";
import type { NewCase } from "@/lib/schemas/ingest";
import type { Method } from "@/lib/schemas/method";
import { findTask } from "@/lib/server/core/tasks/find-task";
import { recordCases } from "@/lib/server/evidence/ingest/receive-batch";
import { labelQueue } from "@/lib/server/features/demo/simulation/label-queue";
import { pick, simulateReply, TOPICS } from "@/lib/server/features/demo/simulation/replies";
import { declareSimulated, drawSimulated, simulateVerdict } from "@/lib/server/features/demo/simulation/simulate";
import type { Beat, Stage } from "@/lib/server/features/demo/simulation/stage";
import { proposeMotion } from "@/lib/server/governance/motions/propose-motion";
import { castVote } from "@/lib/server/governance/motions/vote";
import { draftRunnable } from "@/lib/server/work/runner/draft-runnable";
import { judgeWithoutJob } from "@/lib/server/work/runner/instant-verdicts";
import { registerRunnable } from "@/lib/server/work/runner/register-runnable";
import { trainRunnable } from "@/lib/server/work/training/train-runnable";

const PROPERTY = "chat_quality";
const JUDGE = `${PROPERTY}:llm_judge:large-v1`;
const SKILL = { tpr: 0.98, tnr: 0.98, abstains: 0, costUsd: 0.04, latencyMs: 2_400 };
const CHATS = 1_000;
/** The share of replies whose words give nothing away: only the parcel's record shows whether the day is right. */
const NEEDS_FACTS = 0.25;
const WRONG_DAY = { tag: "wrong fact", why: "The parcel's record gives another day." };

/** It has a generator of its own, so that the other stories' cases do not depend on it. */
function sendChats({ as, cast, faults }: Stage) {
  const [context, random] = [as(cast.owner), seededRandom("live chat")];
  const cases = Array.from({ length: CHATS }, (_, index): NewCase => {
    const [id, topic, fails] = [`chat-${index + 1}`, pick(random, TOPICS), random() < 0.4];
    const reply = simulateReply(random, topic, fails);
    const needsFacts = random() < NEEDS_FACTS;
    const day = pick(random, ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]);
    if (reply.fault) faults.set(id, needsFacts ? WRONG_DAY : reply.fault);
    return {
      id,
      input: reply.input,
      output: needsFacts ? `I have looked at your order, and this will be settled on ${day}.` : reply.output,
      class: topic,
      worker: "chat-assistant",
      occurredAt: addDays(context.now, -14 * random()),
      metadata: { simulated: true },
      verdicts: [simulateVerdict(random, JUDGE, SKILL, faults.get(id))],
    };
  });
  return recordCases(context, { task: CHAT, cases });
}

async function trustJudge({ as, cast }: Stage) {
  const reason = "It meets the bar, and every chat should be checked before it is sent.";
  const motion = await proposeMotion(as(cast.owner), { task: CHAT, kind: "succession", candidate: JUDGE, reason });
  const vote = { decision: "approve", reason: "Agreed, though 4 cents a chat will add up." } as const;
  await castVote(as(cast.governor), { id: String(motion.id), evidenceSha256: motion.evidenceSha256, ...vote });
}

/** The history cannot wait for jobs, so it does their work itself. The queued ones then find nothing left to do. */
async function build({ as, cast }: Stage, version: string, method: Method) {
  const context = as(cast.owner);
  const { id, key } = await draftRunnable(context, {
    task: CHAT,
    property: PROPERTY,
    version,
    target: "output",
    method,
  });
  await trainRunnable.run({ ...context, signal: new AbortController().signal }, { runnableId: id, round: 1 });
  await registerRunnable(context, { task: CHAT, id: String(id), authority: "advisory", share: 1 });
  const task = await findTask(context, CHAT);
  const cases = await context.db.orm.case.findMany({ where: { taskId: task.id }, select: { id: true } });
  const caseIds = cases.map((it) => it.id);
  await judgeWithoutJob({ ...context, task }, [key], caseIds);
  return key;
}

/** A good judge that costs too much. Its labels train a classifier, and a cascade waits for the visitor to propose it. */
export const liveChat: Beat[] = [
  {
    daysAgo: 18,
    play: (stage) =>
      declareSimulated(stage, CHAT, PROPERTY, "Simulated: a model answers Parcelwren's live chat.", [JUDGE]),
  },
  {
    daysAgo: 3,
    async play(stage) {
      await sendChats(stage);
      await drawSimulated(stage, CHAT, { properties: [PROPERTY], size: CHATS });
      await labelQueue(stage, CHAT, PROPERTY);
    },
  },
  { daysAgo: 2, play: trustJudge },
  {
    daysAgo: 0.001,
    async play(stage) {
      const first = await build(stage, "words-1", { kind: "classifier" });
      // More careful than the default, which would need more labels to prove itself.
      const band = { failBelow: 0.15, passAbove: 0.85 };
      await build(stage, "cascade-1", { kind: "cascade", first, then: JUDGE, band });
    },
  },
];
