import { setImmediate as nextTurn } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { finishGivingWay, giveWay, withRightOfWay } from "./give-way";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

async function goesOn(work) {
  const turns = async () => {
    for (let turn = 0; turn < 10; turn++) await nextTurn();
    return false;
  };
  return Promise.race([work.then(() => true), turns()]);
}

test.each(["resolve", "reject"])("long work waits for a request until it has come to %s", async (end) => {
  let settle;
  withRightOfWay(new Promise((resolve, reject) => (settle = { resolve, reject }))).catch(() => {});
  const work = giveWay();
  expect(await goesOn(work)).toBe(false);
  settle[end]();
  expect(await goesOn(work)).toBe(true);
});

test("a request that is not brief, such as a long poll, holds nothing up", async () => {
  void withRightOfWay(new Promise(() => {}));
  vi.advanceTimersByTime(20);
  expect(await goesOn(giveWay())).toBe(true);
});

test("steps wait for a request once they have used their slice, and no sooner", async () => {
  let [clock, answer] = [0];
  const now = vi.spyOn(performance, "now").mockImplementation(() => clock);
  function* taking(ms) {
    for (let step = 0; step < ms; step++) yield void clock++;
    return ms;
  }
  void withRightOfWay(new Promise((resolve) => (answer = resolve)));
  expect(await goesOn(finishGivingWay(taking(9)))).toBe(true);
  const long = finishGivingWay(taking(100));
  expect([await goesOn(long), clock]).toEqual([false, 19]);
  answer();
  expect(await long).toBe(100);
  now.mockRestore();
});
