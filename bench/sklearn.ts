import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { BUCKETS, CURVE_SHARES, FOLDS, PENALTIES, type Example } from "@/lib/learn";

/** The seconds that scikit-learn takes to cross-validate and fit these very features. */
export async function measureSklearn(examples: Example[], note: (text: string) => void) {
  const python = process.env.SKLEARN_PYTHON;
  if (!python)
    return void note("scikit-learn was not measured. That needs SKLEARN_PYTHON set to a Python that has it.");
  const [columns, values, rowEnds]: [number[], number[], number[]] = [[], [], [0]];
  for (const { features } of examples) {
    const { buckets, ends, scales, signals } = features;
    columns.push(...buckets, ...signals.map((_, at) => BUCKETS + at));
    values.push(...Array.from(buckets, (_, at) => scales[ends.findIndex((end) => at < end)]!), ...signals);
    rowEnds.push(columns.length);
  }
  const names = [...new Set(examples.map(({ group }) => group))];
  const labels = {
    passes: examples.map(({ pass }) => pass),
    groups: examples.map(({ group }) => names.indexOf(group)),
  };
  const settings = { folds: FOLDS, penalties: PENALTIES, curveShares: CURVE_SHARES };
  const folder = await mkdtemp(path.join(tmpdir(), "touchstone-sklearn-"));
  try {
    const file = path.join(folder, "features.json");
    await writeFile(file, JSON.stringify({ columns, values, rowEnds, ...labels, ...settings }));
    const { stdout } = await promisify(execFile)(python, ["bench/sklearn_peer.py", file]);
    const { version, seconds } = JSON.parse(stdout) as { version: string; seconds: number };
    note(`The classifier's peer is scikit-learn ${version}, with liblinear, on the same features and as many fits.`);
    return seconds;
  } finally {
    await rm(folder, { recursive: true });
  }
}
