import { cpus, totalmem } from "node:os";
import { Command, Option } from "commander";
import { sum } from "@/lib/stats";
import { signIn } from "@/test/http";
import { startPostgres } from "@/test/postgres";
import { childrenOf, memoryOf } from "@/test/processes";
import { startServer } from "@/test/server";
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
  .parse()
  .opts<{ only: string[]; cases: number[]; db?: Bench["db"]; server?: string }>();

const unknown = options.only.find((name) => !names.includes(name));
if (unknown) throw new Error(`There is no scenario ${unknown}. There are ${names.join(", ")}.`);
if (!options.cases.every((size) => Number.isInteger(size) && size > 0)) throw new Error("--cases takes whole numbers.");

const rows: Row[] = [];
const notes = new Set<string>();

async function runScenario({ name, run }: Scenario, bench: Bench) {
  const { db, cases } = bench;
  const start = performance.now();
  try {
    rows.push(...(await run(bench)).map((measurement) => ({ db, cases, ...measurement })));
  } catch (error) {
    notes.add(`${name} failed on ${db} at ${cases} cases: ${(error as Error).message}`);
    process.exitCode = 1;
  }
  const [seconds, peak] = [(performance.now() - start) / 1000, bench.peakMemory()].map(Math.round);
  console.error(
    `${db}, ${cases.toLocaleString("en")} cases: ${name} took ${seconds} s. Peak memory so far: ${peak} MB`,
  );
}

async function runAll(db: Bench["db"], cases: number, url: string, pid?: number, postgresUrl?: string) {
  const admin = await signIn(url);
  let seeded: Promise<Seeded> | undefined;
  let labelled: Promise<Seeded> | undefined;
  let importerPeak = 0;
  const watch = setInterval(() => {
    for (const child of childrenOf(pid)) importerPeak = Math.max(importerPeak, memoryOf(child, "VmHWM") || 0);
  }, 200);
  const bench: Bench = {
    db,
    cases,
    admin,
    postgresUrl,
    seeded: () => (seeded ??= seedTask(admin, cases)),
    labelled: () => (labelled ??= bench.seeded().then((task) => seedLabels(admin, task, cases))),
    peakMemory: () => Math.max(memoryOf(pid, "VmHWM"), importerPeak),
    memory: () => memoryOf(pid, "VmRSS") + sum(childrenOf(pid), (child) => memoryOf(child, "VmRSS") || 0),
    note: (text) => notes.add(text),
  };
  for (const scenario of scenarios) if (options.only.includes(scenario.name)) await runScenario(scenario, bench);
  clearInterval(watch);
}

async function runOnNewServer(db: Bench["db"], cases: number) {
  const postgres = db === "postgres" ? await startPostgres() : undefined;
  try {
    const server = await startServer({ DATABASE_URL: postgres?.url, TOUCHSTONE_LOG_LEVEL: "warn" });
    await runAll(db, cases, server.url, server.pid, postgres?.url).finally(server.stop);
    if (process.exitCode) console.error(server.output());
  } finally {
    await postgres?.remove();
  }
}

for (const cases of options.cases) {
  if (options.server) await runAll(options.db ?? "postgres", cases, options.server);
  else
    for (const db of options.db ? [options.db] : (["embedded", "postgres"] as const)) await runOnNewServer(db, cases);
}

const memory = Math.round(totalmem() / 2 ** 30);
console.log(`\n${cpus().length} × ${cpus()[0]?.model}, ${memory} GB, Node ${process.versions.node}\n`);
printTable(rows);
for (const note of notes) console.log(`\n${note}`);
