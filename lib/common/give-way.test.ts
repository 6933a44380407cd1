import { setImmediate as nextTurn } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { giveWay, withRightOfWay } from "./give-way";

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
