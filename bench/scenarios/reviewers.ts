import { setTimeout as sleep } from "node:timers/promises";
import type { Assignment } from "@/lib/schemas/review";
import { addPerson, type Caller } from "@/test/http";
import { PROPERTY, truthOf } from "@/test/simulated";
import { percentile, timed, type Scenario } from "../scenario";

const REVIEWERS = 50;
const LABELS_EACH = 8;
/** The seconds that a person spends on a case. They come to 25 labels a second. */
const [LEAST, MOST] = [1, 3];
const QUEUED = 5_000;

/**
 * Fifty people label one task, two to a case, making the calls that the screen makes. They do it at a brisk pace, and
 * then with no pause at all, which shows the most that the server can take.
 */
export const reviewers: Scenario = {
  name: "reviewers",
  async run(bench) {
    const { admin, db, cases } = bench;
    const { task, path } = await bench.labelled();
    await admin.post(`${path}/samples`, { properties: [PROPERTY], size: Math.min(QUEUED, cases >> 1), overlap: 2 });
    const team: Caller[] = [];
    while (team.length < REVIEWERS) team.push((await addPerson(admin, ["reviewer"], { tasks: [task] })).api);

    const { saves, takes } = await label(team, task, () => sleep(1_000 * (LEAST + (MOST - LEAST) * Math.random())));
    const reading = `${REVIEWERS} reviewers, ${LEAST} to ${MOST} s a case`;
    const atMost = db === "postgres" ? 100 : undefined;
    const unpaced = await label(team, task, async () => {});
    const flatOut = `${REVIEWERS} reviewers, no pause`;
    return [
      { what: `${reading}: saving a label, p95`, value: percentile(saves, 0.95), unit: "ms", atMost },
      { what: `${reading}: taking a case, p95`, value: percentile(takes, 0.95), unit: "ms" },
      { what: `${flatOut}: saving a label, p95`, value: percentile(unpaced.saves, 0.95), unit: "ms" },
      { what: `${flatOut}: labelled`, value: unpaced.saves.length / (unpaced.ms / 1000), unit: "cases/s" },
    ];
  },
};

async function label(team: Caller[], task: string, read: () => Promise<void>) {
  const saves: number[] = [];
  const takes: number[] = [];
  const hands = team.map((): Assignment[] => []);

  async function take(reviewer: Caller, hand: Assignment[], count: boolean) {
    const next = await reviewer.post("/review/next", { task, besides: hand.map((it) => it.assignment), count });
    if (!next) throw new Error("The queue ran out. Use more cases.");
    hand.push(next);
  }
  async function work(reviewer: Caller, hand: Assignment[]) {
    for (let done = 1; done <= LABELS_EACH; done++) {
      await read();
      const { assignment, case: shown } = hand.shift()!;
      const labels = [
        { property: PROPERTY, verdict: truthOf(Number(shown.id.replace(/\D/g, ""))), reason: "Simulated." },
      ];
      saves.push(await timed(() => reviewer.post(`/review/${assignment}/label`, { labels })));
      // The screen has the queue counted again every 20 seconds.
      takes.push(await timed(() => take(reviewer, hand, Math.random() < 0.1)));
    }
  }

  for (const [at, reviewer] of team.entries()) while (hands[at]!.length < 2) await take(reviewer, hands[at]!, false);
  const ms = await timed(() => Promise.all(team.map((reviewer, at) => work(reviewer, hands[at]!))));
  return { saves, takes, ms };
}
