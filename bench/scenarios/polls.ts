import { setTimeout as sleep } from "node:timers/promises";
import { addPerson, unique, withKey } from "@/test/http";
import { caseId, declareSimulatedTask, PROPERTY, simulatedCases } from "@/test/simulated";
import { range } from "@/test/workload";
import { percentile, timed, type Scenario } from "../scenario";

const POLLS = 1_000;
const LABELS = 40;
const WAIT_SECONDS = 60;
/** From then on the polls run out and are sent again, as evenly as they would after a long time. */
const RENEWALS_FROM_SECONDS = 30;
const WATCHED_MS = 12_000;

export const polls: Scenario = {
  name: "polls",
  async run({ admin, cpuSeconds }) {
    const task = unique("polls");
    const path = `/tasks/${task}`;
    await declareSimulatedTask(admin, task);
    await admin.post(`${path}/cases`, { cases: simulatedCases(0, POLLS) });
    const reviewer = (await addPerson(admin, ["reviewer"])).api;
    const key = await admin.post("/keys", { name: task, kind: "worker", rateLimit: 1_000_000 });
    const runtime = withKey(admin.url, key.key);

    async function pollUntilAnswered(n: number) {
      let wait = Math.min(WAIT_SECONDS, RENEWALS_FROM_SECONDS + (n / POLLS) * WAIT_SECONDS);
      while ((await runtime.post(`${path}/cases/${caseId(n)}/gate?wait=${wait}`)).expiresAt) wait = WAIT_SECONDS;
    }
    const answered = new Map<string, Promise<void>>();
    const started = performance.now();
    for (const n of range(0, POLLS)) {
      const poll = pollUntilAnswered(n);
      // A failure is reported where the poll is awaited.
      poll.catch(() => {});
      answered.set(caseId(n), poll);
      await sleep(2);
    }

    async function percentOfCoreFrom(second: number) {
      await sleep(started + second * 1000 - performance.now());
      const before = cpuSeconds();
      const ms = await timed(() => sleep(WATCHED_MS));
      return (100_000 * (cpuSeconds() - before)) / ms;
    }
    const waiting = await percentOfCoreFrom(RENEWALS_FROM_SECONDS - WATCHED_MS / 1000);
    const renewing = await percentOfCoreFrom(RENEWALS_FROM_SECONDS + 3);

    const wakes: number[] = [];
    while (wakes.length < LABELS) {
      const next = await reviewer.post("/review/next", { task });
      const labels = [{ property: PROPERTY, verdict: "pass", reason: "Simulated." }];
      const labelled = reviewer.post(`/review/${next.assignment}/label`, { labels });
      wakes.push(await timed(() => Promise.all([labelled, answered.get(next.case.id)])));
    }
    // At manual no case waits for a person, so every poll ends.
    const demoted = admin.post(`${path}/demotions`, { reason: "Simulated." });
    const allWoken = await timed(() => Promise.all([demoted, ...answered.values()]));

    return [
      { what: "1,000 long polls: the server's share of a core", value: waiting, unit: "%", atMost: 5 },
      { what: "1,000 long polls: the same, as each is sent again once a minute", value: renewing, unit: "%" },
      {
        what: "1,000 long polls: from a label to its answer, p95",
        value: percentile(wakes, 0.95),
        unit: "ms",
        atMost: 500,
      },
      { what: "1,000 long polls: from a demotion to the last answer", value: allWoken, unit: "ms" },
    ];
  },
};
