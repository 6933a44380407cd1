import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { BIN, type Env } from "@/test/server";

const USUAL_URL = "http://127.0.0.1:3000";

export type Terminal = Awaited<ReturnType<typeof openTerminal>>;

/** A reader's terminal: a scratch folder with examples/ in it and `touchstone` on the path. */
export async function openTerminal(url: string, database: Env) {
  const cwd = await mkdtemp(path.join(tmpdir(), "touchstone-guides-"));
  await mkdir(`${cwd}/bin`);
  await symlink(BIN, `${cwd}/bin/touchstone`);
  await symlink(path.resolve("examples"), `${cwd}/examples`);
  const env: Env = { ...database, TOUCHSTONE_URL: url, PATH: `${cwd}/bin${path.delimiter}${process.env.PATH}` };

  /** Gives all that the commands print, as a reader on the usual port sees it. Throws if one of them fails. */
  async function run(commands: string) {
    const script = `exec 2>&1; set -eu -o pipefail\n${commands}`;
    const { stdout } = await promisify(execFile)("bash", ["-c", script], {
      cwd,
      env: env as NodeJS.ProcessEnv,
      timeout: 120_000,
    }).catch((error: { stdout: string; code: number | null }) => {
      throw new Error(`This exited with ${error.code}:\n${commands}\n${error.stdout}`);
    });
    return stdout.replaceAll(url, USUAL_URL);
  }
  return { env, run, close: () => rm(cwd, { recursive: true }) };
}
