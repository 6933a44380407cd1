import { setTimeout as sleep } from "node:timers/promises";
import { addPerson, type Caller } from "@/test/http";
import { declareSimulatedTask, PROPERTY, simulatedCases } from "@/test/simulated";
import { timed } from "./scenario";

const REVIEWERS = 2;
export const QUEUED = 5_000;

/** Gives the task a queue, and people to work through it. */
export async function seatReviewers(admin: Caller, task: string): Promise<Caller[]> {
  await declareSimulatedTask(admin, task);
  await admin.post(`/tasks/${task}/cases`, { cases: simulatedCases(0, QUEUED, QUEUED) });
  await admin.post(`/tasks/${task}/samples`, { properties: [PROPERTY], size: QUEUED });
  const people = await Promise.all(Array.from({ length: REVIEWERS }, () => addPerson(admin, ["reviewer"])));
  return people.map(({ api }) => api);
}

/** Labels a case a second, and gives the wait for each in milliseconds. */
export async function label(reviewer: Caller, task: string, goOn: () => boolean) {
  const waits: number[] = [];
  let next = await reviewer.post("/review/next", { task });
  while (next && goOn()) {
    const step = async () => {
      await reviewer.post(`/review/${next.assignment}/label`, { labels: [{ property: PROPERTY, verdict: "pass" }] });
      next = await reviewer.post("/review/next", { task });
    };
    waits.push(await timed(step));
    await sleep(1_000);
  }
  return waits;
}
