import { PREPARED } from "@/lib/server/platform/db";
import { groupCalls } from "@/lib/server/platform/db/group-calls";

/** A request that has shown no sign of life for this long died with its process. */
export const DEAD_AFTER_SECONDS = 20;

/** `id` names the key, and `claim` the try. */
type Try = { id: string; claim: string };

/** True if the key is now this try's: it is new, a day old, or was claimed by a repeatable try that died. */
export const claimKey = groupCalls<Try & { now: Date; repeatable: boolean; quotesCases: boolean }, boolean>({
  keyOf: ({ repeatable }) => String(repeatable),
  async run(db, tries) {
    const rows = await db.query<{ claim: string }[]>`
      ${PREPARED} INSERT INTO keyed_requests AS r (id, claim, alive_at, quotes_cases, created_at)
      SELECT DISTINCT ON (id) id, claim, now(), "quotesCases", t.now
      FROM json_to_recordset(${JSON.stringify(tries)}::json) AS t(id text, claim text, "quotesCases" bool, now timestamptz)
      ORDER BY id
      ON CONFLICT (id) DO UPDATE SET claim = excluded.claim, alive_at = now(), sealed = NULL,
        quotes_cases = excluded.quotes_cases, created_at = excluded.created_at
      WHERE r.created_at <= excluded.created_at - interval '24 hours' OR (${tries[0].repeatable}::bool AND r.sealed IS NULL
        AND r.alive_at < now() - make_interval(secs => ${DEAD_AFTER_SECONDS}))
      RETURNING claim`;
    const claimed = new Set(rows.map(({ claim }) => claim));
    return tries.map(({ claim }) => claimed.has(claim));
  },
});

/** Keeps a try's encrypted answer, unless its key has passed to another. */
export const storeAnswer = groupCalls<Try & { sealed: string }, void>({
  async run(db, answers) {
    // The rows are locked in the order in which `claimKey` locks them, so that the two cannot deadlock.
    await db.execute`
      WITH locked AS (SELECT id FROM keyed_requests WHERE id = ANY(${answers.map(({ id }) => id)}::text[]) ORDER BY id FOR UPDATE)
      UPDATE keyed_requests r SET sealed = t.sealed
      FROM locked JOIN json_to_recordset(${JSON.stringify(answers)}::json) AS t(id text, claim text, sealed text) USING (id)
      WHERE r.id = locked.id AND r.claim = t.claim`;
    return answers.map(() => undefined);
  },
});
