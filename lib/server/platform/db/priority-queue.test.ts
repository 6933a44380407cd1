import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { PriorityQueue } from "./priority-queue";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Callers that each send statements of `ms`, one after the other. It gives the order in which those ran. */
async function play(...callers) {
  const queue = new PriorityQueue(Date.now);
  let order = "";
  for (const { name, priority, statements, ms } of callers) {
    void (async () => {
      for (let sent = 0; sent < statements; sent++) {
        await new Promise((start) => queue.request(priority, start));
        order += name;
        await new Promise((resolve) => setTimeout(resolve, ms));
        queue.release();
        await new Promise((resolve) => setTimeout(resolve, 1));
      }
    })();
  }
  await vi.runAllTimersAsync();
  return order;
}

const bulk = (name, statements) => ({ name, priority: "ordinary", statements, ms: 50 });

test("a live request waits for one bulk step, and keeps the connection between its statements", async () => {
  const gate = { name: "g", priority: "live", statements: 4, ms: 1 };
  expect(await play(bulk("A", 2), bulk("B", 2), gate)).toBe("AggggBAB");
});

test("live work that never pauses leaves the rest a quarter of the time", async () => {
  const live = (name) => ({ name, priority: "live", statements: 4, ms: 50 });
  expect(await play(bulk("A", 3), live("g"), live("g"))).toBe("AgggAgggAgg");
});
