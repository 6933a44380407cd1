import { cpus, totalmem } from "node:os";
import path from "node:path";
import { Command, Option } from "commander";
import { sum } from "@/lib/stats";
import { signIn } from "@/test/http";
import { startPostgres } from "@/test/postgres";
import { childrenOf, cpuSecondsOf, memoryOf } from "@/test/processes";
import { envFor, launch, startServer } from "@/test/server";
import { scenarios } from "./registry";
import type { Bench, Scenario } from "./scenario";
import { seedLabels, type Seeded, seedTask } from "./seed";
import { printTable, type Row } from "./table";

const names = scenarios.map(({ name }) => name);
const options = new Command("npm run bench --")
  .option("--only <names>", `some of ${names.join(",")}`, (list) => list.split(","), names)
  .option("--cases <sizes>", "one size, or several with commas", (list) => list.split(",").map(Number), [100_000])
  .addOption(new Option("--db <kind>", "one database, not both").choices(["embedded", "postgres"]))
  .option("--server <url>", "try the scenarios on a running test server, and leave their data in it")
  .option("--against <checkout>", "run the same scenarios on another checkout too, and give the ratios")
  .parse()
  .opts<{ only: string[]; cases: number[]; db?: Bench["db"]; server?: string; against?: string }>();

const unknown = options.only.find((name) => !names.includes(name));
if (unknown) throw new Error(`There is no scenario ${unknown}. There are ${names.join(", ")}.`);
if (!options.cases.every((size) => Number.isInteger(size) && size > 0)) throw new Error("--cases takes whole numbers.");

const rows: Row[] = [];
const notes = new Set<string>();

async function runScenario({ name, run }: Scenario, bench: Bench) {
  const { db, cases, isBaseline } = bench;
  const where = `${isBaseline ? "the baseline, " : ""}${db}, ${cases.toLocaleString("en")} cases`;
  const start = performance.now();
  try {
    rows.push(...(await run(bench)).map((measurement) => ({ db, cases, isBaseline, ...measurement })));
  } catch (error) {
    notes.add(`${name} failed on ${where}: ${(error as Error).message}`);
    // An older checkout may lack what a scenario calls.
    if (!isBaseline) process.exitCode = 1;
  }
  const [seconds, peak] = [(performance.now() - start) / 1000, bench.peakMemory()].map(Math.round);
  console.error(`${where}: ${name} took ${seconds} s. Peak memory so far: ${peak} MB`);
}

type Run = Pick<Bench, "db" | "cases" | "isBaseline">;

async function runAll(run: Run, url: string, pid?: number, postgresUrl?: string, command?: Bench["command"]) {
  const { cases } = run;
  const admin = await signIn(url);
  let seeded: Promise<Seeded> | undefined;
  let labelled: Promise<Seeded> | undefined;
  let importerPeak = 0;
  const watch = setInterval(() => {
    for (const child of childrenOf(pid)) importerPeak = Math.max(importerPeak, memoryOf(child, "VmHWM") || 0);
  }, 200);
  const bench: Bench = {
    ...run,
    admin,
    postgresUrl,
    command,
    seeded: () => (seeded ??= seedTask(admin, cases)),
    labelled: () => (labelled ??= bench.seeded().then((task) => seedLabels(admin, task, cases, !run.isBaseline))),
    peakMemory: () => Math.max(memoryOf(pid, "VmHWM"), importerPeak),
    memory: () => memoryOf(pid, "VmRSS") + sum(childrenOf(pid), (child) => memoryOf(child, "VmRSS") || 0),
    cpuSeconds: () => cpuSecondsOf(pid),
    note: (text) => notes.add(text),
  };
  for (const scenario of scenarios) if (options.only.includes(scenario.name)) await runScenario(scenario, bench);
  clearInterval(watch);
}

async function runOnNewServer(run: Run, bin?: string) {
  const postgres = run.db === "postgres" ? await startPostgres() : undefined;
  try {
    const server = await startServer({ DATABASE_URL: postgres?.url, TOUCHSTONE_LOG_LEVEL: "warn" }, bin);
    const env = envFor(postgres ? { url: postgres.url } : { dataDir: server.dataDir });
    const command = async (...args: string[]) => {
      const { code, stderr } = await launch(args, env, bin).exited;
      if (code !== 0) throw new Error(stderr);
    };
    await runAll(run, server.url, server.pid, postgres?.url, command).finally(server.stop);
    if (process.exitCode) console.error(server.output());
  } finally {
    await postgres?.remove();
  }
}

for (const cases of options.cases) {
  if (options.server) {
    await runAll({ db: options.db ?? "postgres", cases, isBaseline: false }, options.server);
    continue;
  }
  for (const db of options.db ? [options.db] : (["embedded", "postgres"] as const)) {
    await runOnNewServer({ db, cases, isBaseline: false });
    if (options.against)
      await runOnNewServer({ db, cases, isBaseline: true }, path.resolve(options.against, "bin/touchstone.mjs"));
  }
}

const memory = Math.round(totalmem() / 2 ** 30);
console.log(`\n${cpus().length} × ${cpus()[0]?.model}, ${memory} GB, Node ${process.versions.node}\n`);
printTable(rows);
for (const note of notes) console.log(`\n${note}`);
