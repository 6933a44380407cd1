import type { Caller } from "@/test/http";
import type { Seeded } from "./seed";

export type Measurement = {
  what: string;
  value: number;
  unit: "ms" | "s" | "MB" | "cases/s" | "rows/s" | "×" | "%" | "";
  /** The target, if there is one. */
  atMost?: number;
  atLeast?: number;
  /** At most this many times its value at a tenth of the cases. The table adds the ratio when a run has both sizes. */
  growthAtMost?: number;
  /** At least this many times the baseline's value. The table adds the ratio when a run has `--against`. */
  gainAtLeast?: number;
};

/** One production server on one database, which the scenarios of a run share, in the order of the registry. */
export type Bench = {
  db: "embedded" | "postgres";
  /** The size of the seeded task. */
  cases: number;
  /** This server is the other checkout of `--against`, which may lack the newest routes. */
  isBaseline: boolean;
  /** Signed in with every role. */
  admin: Caller;
  /** The task of `cases` simulated cases with three verdicts each. The first call sends them. */
  seeded(): Promise<Seeded>;
  /** The same task, once 2% of its cases (300 at least) have imported, randomly chosen labels. */
  labelled(): Promise<Seeded>;
  /** The most memory that the server, or an import's process, has held, in MB. NaN where that cannot be read. */
  peakMemory(): number;
  /** What they hold now, together. */
  memory(): number;
  /** The processor time that the server has used so far. It includes the embedded database's, and not PostgreSQL's. */
  cpuSeconds: () => number;
  /** On PostgreSQL, the server's address. */
  postgresUrl?: string;
  /** Runs a command of `touchstone` on this server's database. Absent with `--server`. */
  command?: (...args: string[]) => Promise<void>;
  /** Says why something was not measured. */
  note(text: string): void;
};

export type Scenario = { name: string; run(bench: Bench): Promise<Measurement[]> };

/** How long one call takes, in milliseconds. */
export async function timed(call: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await call();
  return performance.now() - start;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!;
}

/** Times calls made one after another, in milliseconds. The first may have had to fill a cache. */
export async function latency(call: (index: number) => Promise<unknown>, runs = 21) {
  const times: number[] = [];
  for (let index = 0; index < runs; index++) times.push(await timed(() => call(index)));
  return { first: times[0]!, median: percentile(times, 0.5), p95: percentile(times, 0.95) };
}
