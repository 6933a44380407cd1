import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { freePort } from "./server";

/** PostgreSQL's server programs, from PATH or from where Debian keeps them. */
function postgresPrograms(): string | undefined {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).map((version) => `${debian}/${version}/bin`) : [];
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), ...versions.reverse()];
  return folders.find((folder) => existsSync(path.join(folder, "initdb")));
}

/** PostgreSQL and PgBouncer refuse to run as root. */
export function unprivileged(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return;
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/** A PostgreSQL of our own, on loopback, in a temporary folder that `remove` deletes. */
export async function startPostgres({ settings = [] as string[], parent = tmpdir() } = {}) {
  const programs = postgresPrograms();
  if (!programs) throw new Error("PostgreSQL's server was not found. Install it, or put its initdb on PATH.");
  const folder = mkdtempSync(path.join(parent, "touchstone-postgres-"));
  const user = unprivileged();
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, stdio: "ignore" } as const;
  const init = ["-D", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"];
  execFileSync(path.join(programs, "initdb"), init, options);

  const port = await freePort();
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const all = [`port=${port}`, "listen_addresses=127.0.0.1", "unix_socket_directories=", ...settings];
  let server: ChildProcess;
  const isRunning = () => server.exitCode === null && !server.signalCode;

  async function start() {
    server = spawn(path.join(programs!, "postgres"), ["-D", folder, ...all.flatMap((it) => ["-c", it])], options);
    while (!(await accepts(url))) {
      if (!isRunning()) throw new Error(`PostgreSQL did not start in ${folder}.`);
      await sleep(100);
    }
  }
  /** With no checkpoint, as in a crash: the next start recovers from the log. */
  async function crash() {
    if (isRunning() && server.kill("SIGQUIT")) await once(server, "exit");
  }
  await start();
  return { url, start, crash, remove: () => crash().then(() => rmSync(folder, { recursive: true, force: true })) };
}

export async function accepts(url: string) {
  const client = new pg.Client(url);
  return client.connect().then(
    () => client.end().then(() => true),
    () => false,
  );
}
