import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import { freePort } from "@/test/server";

export const NQ301 = "../shared/nq301";

type Peer = { version: string; casesPerSecond: number; countsMs: number };

let measured: Promise<Peer> | undefined;

/** MLflow storing NQ301 and counting its confusion matrices, measured once a run. */
export async function measureMlflow(note: (text: string) => void): Promise<Peer | undefined> {
  const python = process.env.MLFLOW_PYTHON;
  if (!python || !existsSync(NQ301)) {
    note(`MLflow was not measured. That needs ${NQ301}, and MLFLOW_PYTHON set to a Python that has MLflow.`);
    return;
  }
  measured ??= run(python);
  note(`The peer is MLflow ${(await measured).version}, with its tracking server on SQLite.`);
  return measured;
}

async function run(python: string): Promise<Peer> {
  const script = ["bench/mlflow_peer.py", `${NQ301}/nq301.csv`, String(await freePort())];
  const { stdout } = await promisify(execFile)(python, script, { maxBuffer: 2 ** 26 });
  return JSON.parse(stdout.trim().split("\n").at(-1)!) as Peer;
}
