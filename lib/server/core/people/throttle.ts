import { Problem } from "@/lib/common/problem";
import type { Tx } from "@/lib/server/platform/db";

/** Adds to a named count that all processes share. It resets `windowMs` after its first use. */
export async function addToThrottle(db: Tx, now: Date, name: string, amount: number, windowMs: number) {
  const [use] = await db.query<[{ count: number; endsAt: Date }]>`
    INSERT INTO throttles AS t (name, count, ends_at) VALUES (${name}, ${amount}, ${new Date(now.getTime() + windowMs)})
    ON CONFLICT (name) DO UPDATE SET
      count = excluded.count + CASE WHEN t.ends_at > ${now} THEN t.count ELSE 0 END,
      ends_at = CASE WHEN t.ends_at > ${now} THEN t.ends_at ELSE excluded.ends_at END
    RETURNING count, ends_at AS "endsAt"`;
  return use;
}

export function rateLimited(what: string, now: Date, endsAt: Date) {
  const seconds = Math.max(1, Math.ceil((endsAt.getTime() - now.getTime()) / 1000));
  const wait = seconds > 90 ? `${Math.ceil(seconds / 60)} minutes` : `${seconds} s`;
  return new Problem(429, "rate_limited", `${what} Try again in ${wait}.`, undefined, { "retry-after": `${seconds}` });
}
