import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { openTestDatabase } from "@/test/database";
import { type Database, PREPARED } from ".";
import { migrate, readMigrations } from "./migrate";

let database: Database;
beforeAll(async () => {
  database = await openTestDatabase();
  await database.pool.query("CREATE TABLE notes (id int UNIQUE DEFERRABLE INITIALLY DEFERRED, body text)");
});
afterAll(() => database.close());

const count = async (id: number) => (await database.pool.query("SELECT FROM notes WHERE id = $1", [id])).rowCount;

describe("a connection", () => {
  test("runs in UTC, also after an error made the pool reconnect", async () => {
    await expect(database.pool.query("SELECT 1 / $1::int", [0])).rejects.toThrow("division by zero");
    expect((await database.pool.query("SHOW TimeZone")).rows).toEqual([{ TimeZone: "UTC" }]);
  });

  test("reports a COMMIT that failed", async () => {
    const write = database.db.transaction((tx) => tx.execute`INSERT INTO notes VALUES (1), (1)`);
    await expect(write).rejects.toThrow();
    expect(await count(1)).toBe(0);
  });

  test("rolls back what a dropped connection left open", async () => {
    const client = await database.pool.connect();
    await client.query("BEGIN; INSERT INTO notes VALUES (2)");
    client.release(true);
    expect(await count(2)).toBe(0);
  });

  test("keeps concurrent transactions apart, when half of them fail", async () => {
    const ids = Array.from({ length: 20 }, (_, index) => 100 + index);
    await Promise.allSettled(
      ids.map((id) =>
        database.db.transaction(async (tx) => {
          await tx.execute`INSERT INTO notes VALUES (${id})`;
          await tx.query`SELECT 1 / ${id % 2}::int`;
        }),
      ),
    );
    expect(await Promise.all(ids.map(count))).toEqual(ids.map((id) => id % 2));
  });

  test("is the same for Prisma's calls and for SQL in one transaction", async () => {
    const write = database.db.transaction(async (tx) => {
      await tx.execute`INSERT INTO class_reviewers VALUES (1, 'a', 'b')`;
      throw new Error(`It saw ${await tx.orm.classReviewer.count()}`);
    });
    await expect(write).rejects.toThrow("It saw 1");
    expect(await database.db.orm.classReviewer.count()).toBe(0);
  });

  test("is given back when a statement cannot be sent", async () => {
    await expect(database.db.query`SELECT ${new Date(NaN)}::timestamptz`).rejects.toThrow("Invalid time");
    expect(database.pool.idleCount).toBe(database.pool.totalCount);
  });

  test("takes no statement from a transaction that has ended", async () => {
    const tx = await database.db.transaction(async (tx) => ({ run: tx.execute }));
    await expect(tx.run`INSERT INTO notes VALUES (3)`).rejects.toThrow("has ended");
    expect(await count(3)).toBe(0);
  });

  test("runs statements that are sent together in order, and none after one that fails", async () => {
    const send = (divisor: number) =>
      database.db.transaction((tx) =>
        Promise.all([
          tx.execute`INSERT INTO notes VALUES (4)`,
          tx.query`SELECT 1 / ${divisor}::int`,
          tx.execute`${PREPARED} INSERT INTO notes SELECT id + 1 FROM notes WHERE id = 4`,
        ]),
      );
    await expect(send(0)).rejects.toThrow("division by zero");
    expect([await count(4), await count(5)]).toEqual([0, 0]);
    await send(1);
    expect([await count(4), await count(5)]).toEqual([1, 1]);
  });

  test("gives each statement behind a failed one that failure, whichever is heard first", async () => {
    const errors = database.db.transaction((tx) =>
      Promise.all([tx.query`SELECT 1 / ${0}::int`, tx.query`SELECT 1`].map((it) => it.catch(({ code }) => code))),
    );
    expect(await errors).toEqual(["22012", "22012"]);
  });

  test("reads days, times and long numbers the same in any time zone", async () => {
    vi.stubEnv("TZ", "Pacific/Auckland");
    const at = new Date("2026-01-31T23:30:00Z");
    const read = database.db.query`SELECT ${at}::timestamptz AS at, ${at}::date AS day, 9007199254740993 AS long`;
    expect(await read.finally(vi.unstubAllEnvs)).toEqual([
      { at, day: new Date("2026-01-31"), long: 9007199254740993n },
    ]);
  });

  test("carries megabytes both ways", async () => {
    const body = "é🙂".repeat(1_000_000);
    expect((await database.pool.query("SELECT $1::text AS body", [body])).rows[0].body === body).toBe(true);
  });
});

describe("migrations", () => {
  const known = readMigrations();

  test("leave nothing of one that fails", async () => {
    const broken = { name: "99_broken", sql: "CREATE TABLE half (id int); SELECT 1 / 0", checksum: "x" };
    await expect(migrate(database.pool, [...known, broken])).rejects.toThrow("99_broken failed: division by zero");
    expect((await database.pool.query("SELECT to_regclass('half') AS half")).rows).toEqual([{ half: null }]);
  });

  test("refuse a database from a newer version", async () => {
    await expect(migrate(database.pool, known.slice(0, -1))).rejects.toThrow("newer version");
  });

  test("refuse one that was edited after it was applied", async () => {
    const edited = known.with(0, { ...known[0], checksum: "other" });
    await expect(migrate(database.pool, edited)).rejects.toThrow(`${known[0].name} differs`);
  });
});
