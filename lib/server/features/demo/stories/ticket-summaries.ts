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

function sendSummaries({ as, cast, random, faults }: Stage, batch: string, count: number, days: number) {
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
      output: { topic, answered: true, followUp: faults.has(id) ? "Close the account, as the customer asked." : null },
      class: topic,
      worker: `summariser-${batch}`,
      occurredAt: addDays(context.now, -days * random()),
      metadata: { simulated: true },
      verdicts: [simulateVerdict(random, JUDGE, SKILL, faults.get(id))],
    };
  });
  return recordCases(context, { task: SUMMARIES, cases });
}

/** A judge that was calibrated well, once. A new worker came, no one labelled it, and the calibration went stale. */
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
      await sendSummaries(stage, "a", 350, 14);
      await drawSimulated(stage, SUMMARIES, { properties: [PROPERTY], size: 300 });
      await labelQueue(stage, SUMMARIES, PROPERTY);
    },
  },
  { daysAgo: 0.02, play: (stage) => sendSummaries(stage, "b", 900, 48) },
];
