import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { addPerson, withKey } from "@/test/http";
import { caseId, finishImport, simulatedImport, startImport, truthOf } from "@/test/simulated";
import { range } from "@/test/workload";
import { percentile, timed, type Bench, type Measurement, type Scenario } from "../scenario";
import { promoteToHotl } from "../seed";

const EVERY_MS = 25;
const QUIET_MS = 5_000;
const MOST_IMPORTED = 50_000;
const TARGET_MS = { embedded: 100, postgres: 20 };
/** A prime, so that successive questions are about different cases from all over the task. */
const STRIDE = 7_919;

export const gate: Scenario = {
  name: "gate",
  async run(bench) {
    const { admin, cases, db } = bench;
    const seeded = await bench.labelled();
    const { task, path, property } = seeded;
    const colleague = (await addPerson(admin, ["governor", "reviewer"])).api;
    const key = await admin.post("/keys", { name: `${task} runtime`, kind: "worker", rateLimit: 1_000_000 });
    const runtime = withKey(admin.url, key.key);
    let asked = 0;

    /** Asks at a steady rate, answered or not: a caller that waited its turn would hardly notice a stall. */
    async function askDuring(what: string, expected: string[], work: Promise<unknown>): Promise<Measurement> {
      const ask = async () => {
        const { decision, reasons } = await runtime.post(`${path}/cases/${caseId((++asked * STRIDE) % cases)}/gate`);
        if (!expected.includes(decision)) throw new Error(`The gate said ${decision}: ${reasons[0].message}`);
      };
      const waits: Promise<number>[] = [];
      const timer = setInterval(() => {
        waits.push(timed(ask));
        waits.at(-1)!.catch(() => clearInterval(timer));
      }, EVERY_MS);
      await work.finally(() => clearInterval(timer));
      const value = percentile(await Promise.all(waits), 0.95);
      return { what: `Gate, p95: ${what}`, value, unit: "ms", atMost: TARGET_MS[db] };
    }

    async function labelEverySecond() {
      for (let second = 0; second < QUIET_MS / 1000; second++) {
        const next = await colleague.post("/review/next", { task });
        const verdict = truthOf(Number(next.case.id.replace("case-", "")));
        const labels = [{ property, verdict, reason: "Simulated." }];
        await Promise.all([colleague.post(`/review/${next.assignment}/label`, { labels }), sleep(1000)]);
      }
    }

    /** Work that may be over before the gate has been asked often enough for a p95. */
    async function repeat(work: (round: number) => Promise<unknown>) {
      const until = performance.now() + QUIET_MS;
      for (let round = 0; performance.now() < until; round++) await work(round);
    }

    async function exportAll() {
      const response = await admin.send("GET", `${path}/export?format=csv`);
      if (!response.ok) throw new Error(`The export answered ${response.status}.`);
      await response.body!.pipeTo(new WritableStream());
    }

    const search = (round: number) =>
      Promise.all(["cases", "case-count"].map((list) => admin.get(`${path}/${list}?q=nowhere${round}`)));

    async function backUp(command: NonNullable<Bench["command"]>) {
      const folder = await mkdtemp(join(tmpdir(), "touchstone-bench-"));
      await command("backup", join(folder, "backup.gz")).finally(() => rm(folder, { recursive: true }));
    }

    const decided = ["allow", "block"];
    await promoteToHotl(admin, colleague, seeded);
    await askDuring("warming up", decided, sleep(2_000));
    const measured = [await askDuring("a case that the judge decides", decided, sleep(QUIET_MS))];

    measured.push(await askDuring("during an export", decided, repeat(exportAll)));
    measured.push(await askDuring("during a search for an absent word", decided, repeat(search)));
    if (bench.command) measured.push(await askDuring("during a backup", decided, backUp(bench.command)));

    await admin.post(`${path}/samples`, { properties: [property], size: 50 });
    measured.push(await askDuring("while a sample gets a label a second", decided, labelEverySecond()));

    const rows = Math.min(cases, MOST_IMPORTED);
    const importing = startImport(admin, simulatedImport(task, range(10 * cases, rows), 10 * cases + rows));
    const imported = importing.then((id) => finishImport(admin, id));
    measured.push(await askDuring("during an import of labelled cases into its task", decided, imported));

    await admin.post(`${path}/demotions`, { reason: "Simulated." });
    await admin.post(`${path}/monitor`);
    measured.push(await askDuring("a case that it holds for a person", [...decided, "hold"], sleep(QUIET_MS)));
    return measured;
  },
};
