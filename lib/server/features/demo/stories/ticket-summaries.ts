import { seededRandom } from "@/lib/common/random";
import { addDays } from "@/lib/common/time";
import { SUMMARIES } from "@/lib/rules/demo-tasks";
import type { NewCase } from "@/lib/schemas/ingest";
import { recordCases } from "@/lib/server/evidence/ingest/receive-batch";
import { labelQueue } from "@/lib/server/features/demo/simulation/label-queue";
import { pick, simulateReply, TOPICS } from "@/lib/server/features/demo/simulation/replies";
import { declareSimulated, drawSimulated, simulateVerdict } from "@/lib/server/features/demo/simulation/simulate";
import type { Beat, Stage } from "@/lib/server/features/demo/simulation/stage";

const PROPERTY = "faithfulness";
const JUDGE = `${PROPERTY}:llm_judge:judge-v1`;
const SKILL = { tpr: 0.96, tnr: 0.96, costUsd: 0.001, latencyMs: 700 };
const INVENTED = { tag: "invented fact", why: "The customer said nothing of closing their account." };

const summaryOf = (topic: string, invents: boolean) => ({
  topic,
  answered: true,
  followUp: invents ? "Close the account, as the customer asked." : null,
});

async function sendSummaries({ as, cast, random, faults }: Stage, batch: string, count: number, days: number) {
  const context = as(cast.owner);
  const cases = Array.from({ length: count }, (_, index): NewCase => {
    const topic = pick(random, TOPICS);
    const { input, output } = simulateReply(random, topic, false);
    const id = `summary-${batch}-${index + 1}`;
    if (random() < 0.25) faults.set(id, INVENTED);
    return {
      id,
      input: [
        { role: "user", content: input },
        { role: "assistant", content: output },
      ],
      output: summaryOf(topic, faults.has(id)),
      class: topic,
      worker: `summariser-${batch}`,
      occurredAt: addDays(context.now, -days * random()),
      metadata: { simulated: true },
      verdicts: [simulateVerdict(random, JUDGE, SKILL, faults.get(id))],
    };
  });
  await recordCases(context, { task: SUMMARIES, cases });
  return cases;
}

/**
 * A second prompt summarises the same tickets. It mends most of the first one's faults, and makes a few of its own. It
 * has a generator of its own, so that the other stories' cases do not depend on it.
 */
function tryNewPrompt({ as, cast, faults }: Stage, tickets: NewCase[]) {
  const [context, random] = [as(cast.owner), seededRandom("new prompt")];
  const cases = tickets.map((ticket): NewCase => {
    const id = `${ticket.id}-retried`;
    if (random() < (faults.has(ticket.id) ? 0.25 : 0.03)) faults.set(id, INVENTED);
    return {
      ...ticket,
      id,
      output: summaryOf(ticket.class!, faults.has(id)),
      worker: "summariser-a2",
      occurredAt: addDays(context.now, -random()),
      verdicts: [simulateVerdict(random, JUDGE, SKILL, faults.get(id))],
    };
  });
  return recordCases(context, { task: SUMMARIES, cases });
}

/**
 * Two prompts were compared, and a judge was calibrated well, once. Then a new worker came, no one labelled it, and the
 * calibration went stale.
 */
export const ticketSummaries: Beat[] = [
  {
    daysAgo: 62,
    play: (stage) =>
      declareSimulated(stage, SUMMARIES, PROPERTY, "Simulated: a model summarises each Parcelwren support ticket.", [
        JUDGE,
      ]),
  },
  {
    daysAgo: 48,
    async play(stage) {
      await tryNewPrompt(stage, await sendSummaries(stage, "a", 350, 14));
      await drawSimulated(stage, SUMMARIES, { properties: [PROPERTY], size: 560 });
      await labelQueue(stage, SUMMARIES, PROPERTY);
    },
  },
  { daysAgo: 0.02, play: (stage) => sendSummaries(stage, "b", 900, 48) },
];
