import type { JudgeMethod } from "@/lib/schemas/method";
import type { RunScope } from "@/lib/schemas/runnable";
import { priceOf, spentThisMonth } from "@/lib/server/work/endpoints/spending";
import { loadJudge } from "./llm-judge";
import type { MethodContext } from "./method-handler";
import { casesOf, TEXT_BYTES } from "./pending-cases";

const BYTES_A_TOKEN = 4;
const TOKENS_A_REASON = 80;

/** Only guesses, which hold until the first call. */
const THINKING_TOKENS = { none: 0, minimal: 100, low: 500, medium: 1_500, high: 4_000, xhigh: 8_000 };

/** Goes by what the judge's calls have cost, paid errors included, or before the first by the size of recent cases. */
export async function estimateJudge(method: JudgeMethod, context: MethodContext & { over: RunScope; now: Date }) {
  const { db, task, runnable, over, now } = context;
  const { endpoint, model, system, rubric } = await loadJudge(db, task, runnable, method);
  const [{ bytes, paid, calls }] = await db.query<[{ bytes: number | null; paid: number | null; calls: number }]>`
    SELECT avg(cost_usd) AS paid, count(*)::int AS calls,
      (SELECT avg(${TEXT_BYTES})::float8 FROM case_texts
        WHERE case_id = ANY(ARRAY(${casesOf(over, runnable)} ORDER BY id DESC LIMIT 200))) AS bytes
    FROM (SELECT case_id, cost_usd FROM draft_verdicts WHERE runnable_id = ${runnable.id}
      UNION SELECT case_id, cost_usd FROM verdicts WHERE evaluator_id = ${runnable.declared?.id ?? 0}
        AND case_id = ANY(ARRAY(${casesOf("all", runnable)} ORDER BY id DESC LIMIT 2000))) calls
    WHERE cost_usd > 0`;
  const input = (Buffer.byteLength(system) + (bytes ?? 0)) / BYTES_A_TOKEN;
  const reasons = TOKENS_A_REASON * (1 + (rubric?.criteria.length ?? 0));
  const output = Math.min(method.maxTokens, reasons + THINKING_TOKENS[method.reasoningEffort ?? "none"]);
  const capLeftUsd = Math.max(0, endpoint.monthlyCapUsd - (await spentThisMonth(db, endpoint.id, now)));
  return { usdPerCase: paid ?? priceOf(model, input, output), measuredCalls: calls, capLeftUsd };
}
