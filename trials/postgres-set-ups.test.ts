import { execFileSync } from "node:child_process";
import { chownSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openDatabase, openEngine } from "@/lib/server/platform/db";
import { unique, signIn } from "@/test/http";
import { PGBOUNCER, startPgBouncer } from "@/test/pgbouncer";
import { startPostgres, unprivileged } from "@/test/postgres";
import { envFor, runCli, startServer } from "@/test/server";
import { finishImport, simulatedImport, startImport } from "@/test/simulated";
import { range } from "@/test/workload";

// PostgreSQL as others run it: behind TLS or a pooler, and with settings that are not the defaults.

const folder = mkdtempSync(path.join(tmpdir(), "touchstone-set-ups-"));
const [key, cert, hba] = ["key.pem", "cert.pem", "hba.conf"].map((name) => path.join(folder, name));

let postgres;
beforeAll(async () => {
  const selfSigned = "req -x509 -newkey rsa:2048 -nodes -subj /CN=db.test -addext subjectAltName=DNS:localhost";
  execFileSync("openssl", [...selfSigned.split(" "), "-keyout", key, "-out", cert], { stdio: "pipe" });
  writeFileSync(hba, "hostnossl template1 all all reject\nhost all all all trust\n");
  const user = unprivileged();
  if (user) for (const name of ["", ...readdirSync(folder)]) chownSync(path.join(folder, name), user.uid, user.gid);
  const tls = ["ssl=on", `ssl_key_file=${key}`, `ssl_cert_file=${cert}`, `hba_file=${hba}`];
  postgres = await startPostgres({ settings: [...tls, "fsync=off"] });
});
afterAll(async () => {
  await postgres?.remove();
  rmSync(folder, { recursive: true });
});

const address = (parts, url = postgres.url) => Object.assign(new URL(url), parts).href;

async function sql(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** A database and a user of the same name, who is no superuser. */
async function newDatabase({ owned = true } = {}) {
  const name = unique("app");
  await sql(postgres.url, `CREATE USER ${name}`);
  await sql(postgres.url, `CREATE DATABASE ${name} OWNER ${owned ? name : "postgres"}`);
  return { name, url: address({ username: name, pathname: name }), superuser: address({ pathname: name }) };
}

const schemasWithTables = async (url) =>
  (await sql(url, "SELECT DISTINCT schemaname FROM pg_stat_user_tables ORDER BY 1")).map((it) => it.schemaname);

/** Serves, imports and backs up. Gives the tasks that the console then has. */
async function useConsole(url, task) {
  const server = await startServer(envFor({ url }));
  try {
    const admin = await signIn(server.url);
    await finishImport(admin, await startImport(admin, simulatedImport(task, range(0, 50))));
    const backup = await runCli(["backup", path.join(folder, unique(task))], envFor({ url }));
    expect(backup).toMatchObject({ code: 0 });
    return Object.fromEntries((await admin.get("/tasks")).tasks.map((it) => [it.task, it.caseCount]));
  } finally {
    await server.stop();
  }
}

describe("a server with a certificate of its own", () => {
  const at = (hostname, search) => address({ hostname, search, pathname: "template1" });

  test.each([
    ["localhost", "sslmode=require", "?sslmode=verify-full&sslrootcert=/path/to/ca.pem"],
    ["localhost", "sslmode=require", "?sslmode=no-verify"],
    ["localhost", "", "?sslmode=verify-full"],
    ["localhost", "sslmode=verify-full&sslrootcert=system", "give sslmode=verify-full alone"],
    ["127.0.0.1", `sslmode=verify-full&sslrootcert=${cert}`, "?uselibpqcompat=true&sslmode=verify-ca&sslrootcert="],
  ])("refusal %# says what to set", async (host, search, advice) => {
    await expect(openEngine({ url: at(host, search) })).rejects.toThrow(advice);
  });

  test.each([
    ["localhost", `sslmode=verify-full&sslrootcert=${cert}`],
    ["localhost", "sslmode=no-verify"],
    ["127.0.0.1", `uselibpqcompat=true&sslmode=verify-ca&sslrootcert=${cert}`],
  ])("advice %# gives an encrypted connection", async (host, search) => {
    const { pool, close } = await openEngine({ url: at(host, search) });
    const { rows } = await pool.query("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()").finally(close);
    expect(rows).toEqual([{ ssl: true }]);
  });

  test("the operator reads the advice at the terminal, and never the password", async () => {
    const url = address({ password: "hunter2" }, at("localhost", "sslmode=require"));
    const { code, stderr } = await runCli(["serve"], envFor({ url }));
    expect([code, stderr]).toEqual([1, expect.stringContaining("sslrootcert=/path/to/ca.pem")]);
    expect(stderr).not.toContain("hunter2");
  });
});

describe("the tables are in the schema public", () => {
  test("whatever the role's own schema and settings, made before the first start or after it", async () => {
    const { name, url } = await newDatabase();
    await sql(url, `CREATE SCHEMA other; CREATE TABLE other.tasks (theirs int)`);
    const search = new URLSearchParams({ options: "-c search_path=other" }).toString();
    expect(await useConsole(address({ search }, url), "first")).toEqual({ first: 50 });

    await sql(
      url,
      `CREATE SCHEMA ${name}; ALTER ROLE ${name} SET DateStyle = German;
       ALTER ROLE ${name} SET default_transaction_isolation = serializable`,
    );
    expect(await useConsole(url, "second")).toEqual({ first: 50, second: 50 });
    expect(await schemasWithTables(url)).toEqual(["other", "pgboss", "public"]);

    const { db, close } = await openDatabase({ url });
    const read = db.query`SELECT to_timestamp(0) AS at, current_setting('transaction_isolation') AS isolation`;
    expect(await read.finally(close)).toEqual([{ at: new Date(0), isolation: "read committed" }]);
  });

  test("a user who may not make them is told what to grant, and that is enough", async () => {
    const { name, url, superuser } = await newDatabase({ owned: false });
    await sql(superuser, `CREATE SCHEMA AUTHORIZATION ${name}`);
    await expect(openDatabase({ url })).rejects.toThrow("cannot make tables in the schema public");
    await sql(
      superuser,
      `GRANT CREATE ON DATABASE ${name} TO ${name}; GRANT USAGE, CREATE ON SCHEMA public TO ${name}`,
    );
    await (await openDatabase({ url })).close();
    expect(await schemasWithTables(url)).toEqual(["pgboss", "public"]);
  });

  test("another program's migrations there are not taken for a newer Touchstone's", async () => {
    const { url } = await newDatabase();
    await sql(
      url,
      `CREATE TABLE _prisma_migrations AS SELECT '0_init' AS migration_name, '' AS checksum, now() AS finished_at,
       NULL::timestamptz AS rolled_back_at`,
    );
    await expect(openDatabase({ url })).rejects.toThrow("another program's migrations, such as 0_init");
  });
});

describe.skipIf(!PGBOUNCER)("behind PgBouncer", () => {
  async function pooled(...settings) {
    const database = await newDatabase();
    const { url, stop } = await startPgBouncer(database.url, settings);
    onTestFinished(stop);
    return { url, direct: database.url };
  }

  test.each([
    ["transaction", 0, 1],
    ["transaction", 0, 5],
    ["transaction", 1, 2],
    ["transaction", 1, 3],
    ["transaction", 1, 5],
    ["statement", 0, 2],
  ])("%s mode is refused (round robin %i, %i idle sessions)", async (mode, roundRobin, idle) => {
    const { url, direct } = await pooled(`pool_mode = ${mode}`, `server_round_robin = ${roundRobin}`);
    await Promise.all(range(0, idle).map(() => sql(url, "SELECT pg_sleep(0.3)")));
    await expect(openDatabase({ url })).rejects.toThrow("pool_mode = session");
    expect(await schemasWithTables(direct)).toEqual([]);
  });

  test("session mode runs the console, and takes no TLS that it does not offer", async () => {
    const { url } = await pooled("pool_mode = session", "default_pool_size = 30");
    expect(await useConsole(url, "pooled")).toEqual({ pooled: 50 });
    await expect(openEngine({ url: `${url}?sslmode=prefer` })).rejects.toThrow("set sslmode=disable");
  });
});
