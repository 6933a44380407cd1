import { LRUCache } from "lru-cache";
import { formatCount } from "@/lib/common/format";
import type { OpenContext } from "@/lib/server/core/access/operation";
import { addToThrottle, rateLimited } from "@/lib/server/core/people/throttle";
import { readSettings } from "@/lib/server/platform/config/settings";
import { uncancelled } from "@/lib/server/platform/db/cancellation";

type LimitedKey = { id: string; rateLimit: number | null };

/** The part of a key's minute that this process has claimed and not yet used. */
type Allowance = { left: number; limit: number; endsAt: Date; lastOfWindow: boolean };

const WINDOW_MS = 60_000;
const ALLOWANCES_PER_WINDOW = 100;

async function claimAllowance({ db, now }: OpenContext, key: LimitedKey): Promise<Allowance> {
  const limit = key.rateLimit ?? readSettings().keyRateLimit;
  const size = Math.ceil(limit / ALLOWANCES_PER_WINDOW);
  const { count, endsAt } = await addToThrottle(db, now, `key:${key.id}`, size, WINDOW_MS);
  if (count === size) await db.orm.apiKey.update({ where: { id: key.id }, data: { lastUsedAt: now } });
  return { left: Math.min(size, limit - (count - size)), limit, endsAt, lastOfWindow: count >= limit };
}

/**
 * Holds each key to its requests a minute, over all processes. A process claims a hundredth of the limit at a time and
 * spends it from memory, so nearly every request costs no query, and the total never passes the limit.
 */
export function createRateLimiter() {
  const allowances = new LRUCache<string, Promise<Allowance>>({ max: 10_000 });

  function renew(context: OpenContext, key: LimitedKey) {
    const claim = uncancelled(() => claimAllowance(context, key));
    allowances.set(key.id, claim);
    claim.catch(() => allowances.delete(key.id));
    return claim;
  }

  return async function limitRate(context: OpenContext, key: LimitedKey): Promise<void> {
    for (;;) {
      const claim = allowances.get(key.id) ?? renew(context, key);
      const allowance = await claim;
      if (allowance.endsAt > context.now) {
        if (allowance.left-- > 0) return;
        if (allowance.lastOfWindow) {
          throw rateLimited(
            `This key may send ${formatCount(allowance.limit)} requests a minute.`,
            context.now,
            allowance.endsAt,
          );
        }
      }
      // Of the requests that found this allowance spent, only the first claims the next.
      if (allowances.get(key.id) === claim) void renew(context, key);
    }
  };
}
