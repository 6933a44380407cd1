import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { conflict, invalid, Problem } from "@/lib/common/problem";
import { addDays } from "@/lib/common/time";
import type { Tx } from "@/lib/server/platform/db";
import { outageOf } from "@/lib/server/platform/db/outage";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";
import { log } from "@/lib/server/platform/log/log";
import { decrypt, deriveKey, encrypt } from "@/lib/server/platform/secret/cipher";
import { claimKey, DEAD_AFTER_SECONDS, storeAnswer } from "./claims";

const HEARTBEAT_MS = 4_000;
const LONGEST_WAIT_MS = 30_000;

export type KeyedRequest = {
  sender: string;
  key: string;
  /** A digest of what is asked. It is taken after acting, or instead of it, since an upload can be read only once. */
  fingerprint: () => Promise<string>;
  /** True if acting twice is the same as acting once, so that a try which died may simply be made again. */
  repeatable: boolean;
  quotesCases: boolean;
};

const firstTrySchema = z.object({ fingerprint: z.string(), answer: z.string().nullable() });

/**
 * Acts, unless a request with this key has acted within a day; then it gives that one's answer. A repeat that arrives
 * meanwhile, at any process, waits for it. A request that fails has changed nothing, and leaves its key free, unless
 * it lost the database: its commit may then have gone through unanswered.
 *
 * An answer may hold a secret that is shown once. So it is encrypted under the sender's key, which is never stored.
 */
export async function actOnce(db: Tx, now: Date, request: KeyedRequest, act: () => Promise<string | null>) {
  const salt = JSON.stringify([request.sender, request.key]);
  const [id, cipherKey] = [deriveKey("request ids", salt).toString("hex"), deriveKey("request answers", salt)];
  const mine = { id, claim: randomUUID() };

  const sealed = await claimOrAwait(db, now, mine, request);
  if (sealed !== null) {
    const first = firstTrySchema.parse(JSON.parse(decrypt(cipherKey, sealed)));
    if (first.fingerprint === (await request.fingerprint())) return { answer: first.answer, replayed: true };
    throw invalid("idempotency_key_reused", "This Idempotency-Key was used for another request. Give each its own.");
  }

  const warn = (err: unknown) => log.warn({ err }, "could not update a keyed request");
  const beat = () => db.execute`UPDATE keyed_requests SET alive_at = now() WHERE id = ${id} AND claim = ${mine.claim}`;
  const markDead = () => db.orm.keyedRequest.updateMany({ where: mine, data: { aliveAt: new Date(0) } });
  const heartbeat = setInterval(() => void beat().catch(warn), HEARTBEAT_MS);
  try {
    const answer = await act().catch(async (error: unknown) => {
      const mayHaveActed = !request.repeatable && outageOf(error) === "database-away";
      clearInterval(heartbeat);
      await (mayHaveActed ? markDead() : db.orm.keyedRequest.deleteMany({ where: mine })).catch(warn);
      throw error;
    });
    const firstTry = JSON.stringify({ fingerprint: await request.fingerprint(), answer });
    // The act stands even if its answer cannot be kept, so the sender must still hear of it.
    await storeAnswer(db, { ...mine, sealed: encrypt(cipherKey, firstTry) }).catch(warn);
    return { answer, replayed: false };
  } finally {
    clearInterval(heartbeat);
  }
}

/** Null if the key is now this try's to act on, or else the first try's sealed answer. */
async function claimOrAwait(db: Tx, now: Date, { id, claim }: { id: string; claim: string }, request: KeyedRequest) {
  const { repeatable, quotesCases } = request;
  const giveUpAt = performance.now() + LONGEST_WAIT_MS;
  for (let waitMs = 20; performance.now() < giveUpAt; waitMs = Math.min(2 * waitMs, 500)) {
    if (await claimKey(db, { id, claim, now, repeatable, quotesCases })) return null;
    const [first] = await db.query<{ sealed: string | null; dead: boolean }[]>`
      SELECT sealed, alive_at < now() - make_interval(secs => ${DEAD_AFTER_SECONDS}) AS dead
      FROM keyed_requests WHERE id = ${id}`;
    if (first?.sealed) return first.sealed;
    if (first?.dead && !repeatable) {
      const message = "The server was cut off while it was doing this. See whether it was done before you ask again.";
      throw conflict("outcome_unknown", message);
    }
    await sleep(waitMs);
  }
  const message = "The first request with this Idempotency-Key is still at work. Try again shortly.";
  throw new Problem(409, "in_progress", message, undefined, { "retry-after": "5" });
}

/** Removes the kept answers that may hold a case's text. */
export const forgetAnswersQuotingCases = (tx: Tx) =>
  tx.execute`DELETE FROM keyed_requests WHERE quotes_cases AND sealed IS NOT NULL`;

export const forgetKeyedRequests = defineJob({
  name: "forget-keyed-requests",
  lane: "upkeep",
  payload: noPayload,
  cron: "43 * * * *",
  async run({ db, now }) {
    await db.orm.keyedRequest.deleteMany({ where: { createdAt: { lte: addDays(now, -1) } } });
  },
});
