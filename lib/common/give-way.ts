import { setImmediate as nextTurn } from "node:timers/promises";
import type { Steps } from "./steps";

// One thread answers requests and does the long work too. A request returns to it after each of its statements, and
// would wait for a slice of that work every time.

/** A request that takes longer is no longer waited for, and no one call of `giveWay` waits longer. */
const BRIEF_MS = 20;

const brief = new Set<Promise<unknown>>();

/** Answers a request ahead of long work. */
export function withRightOfWay<T>(answer: Promise<T>): Promise<T> {
  const passed = new Promise<void>((resolve) => {
    const pass = () => resolve(void (clearTimeout(timer), brief.delete(passed)));
    const timer = setTimeout(pass, BRIEF_MS);
    answer.then(pass, pass);
  });
  brief.add(passed);
  return answer;
}

/** For long work to call every few milliseconds: lets new requests in, and waits until they are answered. */
export async function giveWay() {
  await nextTurn();
  if (!brief.size) return;
  await Promise.all(brief);
  // Long enough for the answers to be on their way.
  await nextTurn();
}

const SLICE_MS = 10;

/** Runs the steps, and gives way whenever they have taken a slice of time. Short work never waits. */
export async function finishGivingWay<Result>(steps: Steps<Result>): Promise<Result> {
  for (let since = performance.now(); ;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() - since < SLICE_MS) continue;
    await giveWay();
    since = performance.now();
  }
}
