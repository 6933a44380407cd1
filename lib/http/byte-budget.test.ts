import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ByteBudget } from "./byte-budget";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => void vi.useRealTimers());

const holders = (count) => Array.from({ length: count }, () => ({ patienceMs: 4_000 }));
function ask(budget, holder, bytes) {
  const asked = { answer: "waiting" };
  budget.take(holder, bytes).then((granted) => (asked.answer = granted ? "granted" : "refused"));
  return asked;
}
async function after(ms, ...asked) {
  await vi.advanceTimersByTimeAsync(ms);
  return asked.map(({ answer }) => answer).join(" ");
}

test("room goes in the order of asking, and a wait has an end", async () => {
  const [budget, [a, b, c, d]] = [new ByteBudget(10), holders(4)];
  const asked = [ask(budget, a, 6), ask(budget, b, 6), ask(budget, c, 3), ask(budget, d, 3)];
  expect(await after(3_000, ...asked)).toBe("granted waiting waiting waiting");
  budget.release(a);
  expect(await after(0, ...asked)).toBe("granted granted granted waiting");
  expect(await after(1_001, ...asked)).toBe("granted granted granted refused");
});

test("when all wait for more, the one that has most goes on alone", async () => {
  const [budget, [a, b]] = [new ByteBudget(10), holders(2)];
  await Promise.all([budget.take(a, 4), budget.take(b, 6)]);
  const asked = [ask(budget, a, 1), ask(budget, b, 1)];
  expect(await after(0, ...asked, ask(budget, b, 1))).toBe("waiting granted granted");
  budget.release(b);
  expect(await after(0, ...asked)).toBe("granted granted");
});

test("a stalled holder loses its room only to someone who needs it", async () => {
  const [budget, [stalled, moving, late]] = [new ByteBudget(10), holders(3)];
  for (const holder of [stalled, moving]) holder.evict = vi.fn(() => budget.release(holder));
  await budget.take(stalled, 7);
  await after(60_000);
  expect(stalled.evict).not.toHaveBeenCalled();
  await budget.take(moving, 2);
  expect(await after(500, ask(budget, late, 5))).toBe("granted");
  expect([stalled, moving].map(({ evict }) => evict.mock.calls.length)).toEqual([1, 0]);
});
