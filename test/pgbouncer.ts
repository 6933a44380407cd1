import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { accepts, unprivileged } from "./postgres";
import { freePort } from "./server";

/** From PATH, or from where Debian keeps it. */
export const PGBOUNCER = [...(process.env.PATH ?? "").split(path.delimiter), "/usr/sbin"]
  .map((folder) => path.join(folder, "pgbouncer"))
  .find((file) => existsSync(file));

/** A PgBouncer of our own, on loopback, in front of the database at `target`. */
export async function startPgBouncer(target: string, settings: string[]) {
  const { hostname, port: targetPort, username } = new URL(target);
  const port = await freePort();
  const folder = mkdtempSync(path.join(tmpdir(), "touchstone-pgbouncer-"));
  chmodSync(folder, 0o755);
  const lines = [
    "[databases]",
    `* = host=${hostname} port=${targetPort} user=${username}`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = any",
    ...settings,
  ];
  writeFileSync(path.join(folder, "pgbouncer.ini"), `${lines.join("\n")}\n`);
  const child = spawn(PGBOUNCER!, ["pgbouncer.ini"], { ...unprivileged(), cwd: folder, stdio: "ignore" });
  const ended = once(child, "exit").then(() => rmSync(folder, { recursive: true }));
  const url = Object.assign(new URL(target), { port }).href;
  while (!(await accepts(url))) {
    if (child.exitCode !== null) throw new Error(`PgBouncer did not start with:\n${lines.join("\n")}`);
    await sleep(50);
  }
  function stop() {
    child.kill("SIGKILL");
    return ended;
  }
  return { url, stop };
}
