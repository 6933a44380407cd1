import { setImmediate as nextTurn } from "node:timers/promises";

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
