import { utcDay } from "@/lib/common/time";
import type { Model } from "@/lib/schemas/endpoint";
import type { Tx } from "@/lib/server/platform/db";

type Capped = { id: number; monthlyCapUsd: number };

const monthOf = (now: Date) => utcDay(now).slice(0, 7);

export const priceOf = (model: Model, inputTokens: number, outputTokens: number) =>
  (inputTokens * model.inputUsd + outputTokens * model.outputUsd) / 1e6;

export async function spentThisMonth(db: Tx, endpointId: number, now: Date) {
  const row = await db.orm.endpointSpend.findUnique({
    where: { endpointId_month: { endpointId, month: monthOf(now) } },
  });
  return Math.max(0, row?.usd ?? 0);
}

/**
 * Counts the most that a call could cost before it is made, so that no number of calls or processes can pass the cap.
 * Gives a function that corrects this to the real cost, or null if the cap leaves no room.
 */
export async function reserveSpending(db: Tx, { id, monthlyCapUsd }: Capped, most: number, now: Date) {
  if (most === 0) return async () => {};
  const month = monthOf(now);
  const reserved = await db.execute`
    INSERT INTO endpoint_spending AS s (endpoint_id, month, usd)
    SELECT ${id}, ${month}, ${most} WHERE ${most}::float8 <= ${monthlyCapUsd}::float8
    ON CONFLICT (endpoint_id, month) DO UPDATE SET usd = s.usd + excluded.usd WHERE s.usd + excluded.usd <= ${monthlyCapUsd}`;
  if (!reserved) return null;
  return async (cost: number) => {
    await db.execute`UPDATE endpoint_spending SET usd = usd + ${cost - most} WHERE endpoint_id = ${id} AND month = ${month}`;
  };
}
