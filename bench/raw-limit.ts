import { sha256 } from "@/lib/common/digest";
import { openDatabase } from "@/lib/server/platform/db";
import { insertRows } from "@/lib/server/platform/db/unnest";
import { embeddedPlace, postgresPlace } from "@/test/database";
import { simulatedCases } from "@/test/simulated";
import { type Bench, timed } from "./scenario";
import { BATCH } from "./seed";

/**
 * The most that the database can take, in cases a second: the rows that ingest writes, into the same tables and indexes
 * of a new database, a commit for each batch. Only the database's time counts, not that of making the statements.
 */
export async function rawRate({ db, cases, postgresUrl }: Bench): Promise<number> {
  if (db === "postgres" && !postgresUrl) return NaN;
  const place = postgresUrl ? await postgresPlace(postgresUrl) : await embeddedPlace();
  const database = await openDatabase(place.location);
  let ms = 0;
  try {
    for (let from = 0; from < cases; from += BATCH) {
      const inserts = statements(from, Math.min(from + BATCH, cases), cases);
      const client = await database.pool.connect();
      ms += await timed(async () => {
        await client.query("BEGIN");
        for (const { text, values } of inserts) await client.query(text, values);
        await client.query("COMMIT");
      }).finally(() => client.release());
    }
  } finally {
    await database.close().then(place.remove);
  }
  return cases / (ms / 1000);
}

function statements(from: number, to: number, total: number) {
  const now = new Date();
  const cases = simulatedCases(from, to, total).map((it, index) => ({
    ...it,
    occurredAt: new Date(it.occurredAt),
    row: from + index,
    digest: sha256(it.id),
  }));
  const verdicts = cases.flatMap((of) => of.verdicts.map(({ verdict }, judge) => ({ of, verdict, judge })));
  return [
    insertRows("cases", cases, {
      id: ["int", (it) => it.row],
      task_id: ["int", () => 1],
      external_id: ["text", (it) => it.id],
      class: ["text", (it) => it.class],
      subject_digest: ["bytea", (it) => it.digest],
      subject_key: ["int", (it) => parseInt(it.digest.slice(0, 8), 16) | 0],
      text_digest: ["bytea", (it) => it.digest],
      occurred_at: ["timestamptz", (it) => it.occurredAt],
      received_at: ["timestamptz", () => now],
    }),
    insertRows("case_texts", cases, {
      case_id: ["int", (it) => it.row],
      input: ["text", (it) => JSON.stringify(it.input)],
      output: ["text", (it) => JSON.stringify(it.output)],
    }),
    insertRows("verdicts", verdicts, {
      case_id: ["int", (it) => it.of.row],
      evaluator_id: ["int", (it) => it.judge],
      attempt: ["int", () => 1],
      declaration_version: ["int", () => 1],
      verdict: ['"VerdictValue"', (it) => it.verdict],
      counted: ["bool", () => true],
      at: ["timestamptz", (it) => it.of.occurredAt],
      received_at: ["timestamptz", () => now],
    }),
  ];
}
