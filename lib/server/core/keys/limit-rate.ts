import { LRUCache } from "lru-cache";
import { formatCount } from "@/lib/common/format";
import type { OpenContext } from "@/lib/server/core/access/operation";
import { countUse, tooMany } from "@/lib/server/core/people/throttle";
import { readSettings } from "@/lib/server/platform/config/settings";

type LimitedKey = { id: string; rateLimit: number | null };

/** The part of a key's minute that this process has claimed and not yet used. */
type Share = { left: number; limit: number; endsAt: Date; lastOfWindow: boolean };

const WINDOW_MS = 60_000;
const SHARES_PER_WINDOW = 100;

async function claimShare({ db, now }: OpenContext, key: LimitedKey): Promise<Share> {
  const limit = key.rateLimit ?? readSettings().keyRateLimit;
  const size = Math.ceil(limit / SHARES_PER_WINDOW);
  const { count, endsAt } = await countUse(db, now, `key:${key.id}`, size, WINDOW_MS);
  if (count === size) await db.orm.apiKey.update({ where: { id: key.id }, data: { lastUsedAt: now } });
  return { left: Math.min(size, limit - (count - size)), limit, endsAt, lastOfWindow: count >= limit };
}

/**
 * Holds each key to its requests a minute, over all processes. A process claims a hundredth of the limit at a time and
 * spends it from memory, so nearly every request costs no query, and the total never passes the limit.
 */
export function createRateLimiter() {
  const shares = new LRUCache<string, Promise<Share>>({ max: 10_000 });

  function renew(context: OpenContext, key: LimitedKey) {
    const claim = claimShare(context, key);
    shares.set(key.id, claim);
    claim.catch(() => shares.delete(key.id));
    return claim;
  }

  return async function limitRate(context: OpenContext, key: LimitedKey): Promise<void> {
    for (;;) {
      const claim = shares.get(key.id) ?? renew(context, key);
      const share = await claim;
      if (share.endsAt > context.now) {
        if (share.left-- > 0) return;
        if (share.lastOfWindow) {
          throw tooMany(`This key may send ${formatCount(share.limit)} requests a minute.`, context.now, share.endsAt);
        }
      }
      // Of the requests that found this share spent, only the first claims the next.
      if (shares.get(key.id) === claim) void renew(context, key);
    }
  };
}
