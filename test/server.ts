import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN } from "./http";

export type Env = Record<string, string | undefined>;

export const BIN = path.resolve("bin/touchstone.mjs");

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** The settings that point a process at this database. */
export function envFor(location: { url: string } | { dataDir: string }): Env {
  return "url" in location ? { DATABASE_URL: location.url } : { TOUCHSTONE_DATA_DIR: location.dataDir };
}

/** Starts `touchstone` with these settings and no others: never those of the person who runs the tests. */
export function launch(args: string[], env: Env = {}, bin = BIN, node = process.execPath) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(TOUCHSTONE_|DATABASE_URL|NODE_ENV)/.test(name));
  const child = spawn(node, [bin, ...args], {
    env: { ...Object.fromEntries(inherited), ...env } as NodeJS.ProcessEnv,
    // An installed package must find its own files, not those of the checkout.
    cwd: bin === BIN ? undefined : tmpdir(),
    stdio: ["ignore", "pipe", "pipe"],
  });
  const printed = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (printed.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (printed.stderr += text));
  const exited = once(child, "close").then(([code]) => ({ code: code as number | null, ...printed }));
  return { child, exited, output: () => printed.stdout + printed.stderr };
}

/** Runs a command to its end. */
export const runCli = (args: string[], env?: Env) => launch(args, env).exited;

/**
 * Runs the built console in a process of its own, with ADMIN as its first user. Unless `env` names a database, it has
 * an empty data folder that goes when it stops.
 */
export async function startServer(env: Env = {}, bin = BIN, node = process.execPath) {
  const port = env.PORT ?? String(await freePort());
  const scratch = await mkdtemp(path.join(tmpdir(), "touchstone-server-"));
  const admin = { TOUCHSTONE_ADMIN_EMAIL: ADMIN.email, TOUCHSTONE_ADMIN_PASSWORD: ADMIN.password };
  const { child, exited, output } = launch(
    ["serve"],
    { ...admin, TOUCHSTONE_DATA_DIR: scratch, ...env, PORT: port },
    bin,
    node,
  );
  const ended = exited.finally(() => rm(scratch, { recursive: true, force: true }));
  const url = `http://127.0.0.1:${port}`;
  const isReady = () =>
    fetch(`${url}/api/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await isReady())) {
    if (child.exitCode !== null || child.signalCode)
      throw new Error(`The server did not start:\n${(await ended).stderr}`);
    await sleep(100);
  }
  function stop(signal: NodeJS.Signals = "SIGTERM") {
    child.kill(signal);
    return ended;
  }
  return { url, port, dataDir: env.TOUCHSTONE_DATA_DIR ?? scratch, pid: child.pid!, output, stop, ended };
}
