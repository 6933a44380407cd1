import { expect, test } from "vitest";
import { toStoredText } from "@/lib/common/json";
import { NO_USAGE, readUsage } from "@/lib/rules/release/usage";
import { openEngine } from "@/lib/server/platform/db";
import { migrate, readMigrations } from "@/lib/server/platform/db/migrate";
import { unusedPlace } from "@/test/database";

const STORED = [
  [
    { costUsd: 0.25, latencyMs: 900 },
    { costUsd: 0.25, latencyMs: 900 },
  ],
  [
    { costUsd: "0.50", latencyMs: " 1e3 " },
    { costUsd: 0.5, latencyMs: 1000 },
  ],
  [
    { costUsd: 1e-7, note: 'NUL \0, half \ud800, \\u0000 and "costUsd": 9 \\' },
    { costUsd: 1e-7, latencyMs: null },
  ],
  [
    { costUsd: 0, latencyMs: -1 },
    { costUsd: 0, latencyMs: null },
  ],
  [{ costUsd: "free", latencyMs: "1e999", inner: { costUsd: 1 } }, NO_USAGE],
  [[{ costUsd: 1 }], NO_USAGE],
  ['{"costUsd": 1}', NO_USAGE],
  [null, NO_USAGE],
];

test("the figures in the trials that 0.1.0 stored are migrated as they would be read today", async () => {
  const { location, remove } = await unusedPlace();
  const { pool, close } = await openEngine(location);
  try {
    await migrate(pool, readMigrations().slice(0, 2));
    // The last case has been erased, and so has no text.
    await pool.query(`
      INSERT INTO cases (id, task_id, external_id, scenario, subject_digest, subject_key, text_digest, occurred_at, received_at)
      SELECT id, 1, id::text, 's', '', 0, '', now(), now() FROM generate_series(0, ${STORED.length}) AS id`);
    for (const [id, [metadata]] of STORED.entries()) {
      const sql = "INSERT INTO case_texts (case_id, input, output, metadata) VALUES ($1, '1', '1', $2)";
      await pool.query(sql, [id, toStoredText(metadata)]);
    }
    await migrate(pool, readMigrations());
    const { rows } = await pool.query(`SELECT cost_usd AS "costUsd", latency_ms AS "latencyMs" FROM cases ORDER BY id`);
    const expected = STORED.map(([, usage]) => usage);
    expect(rows).toEqual([...expected, NO_USAGE]);
    expect(STORED.map(([metadata]) => readUsage(metadata))).toEqual(expected);
    await expect(pool.query("UPDATE cases SET cost_usd = 0")).rejects.toThrow("append-only");
  } finally {
    await close().then(remove);
  }
});
