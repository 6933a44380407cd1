import { BUCKETS, dot, featuresOf, type Origins } from "./features";
import { sigmoid } from "./regression";
import { SIGNALS, type Text } from "./signals";
import { phraseOf } from "./words";

/** A word, a pair of words or a signal, and how far it moved the log odds toward a pass. */
export type Driver = { name: string; isSignal: boolean; push: number };

/** From 0 to 1. A case passes at 0.5 and above. */
export const scoreOf = (weights: Float64Array, text: Text) => sigmoid(dot(weights, featuresOf(text)));

/** An embedding's numbers have no names, so their pushes are told as one. */
const DRIVER_NAMES = [...SIGNALS, "its meaning"];

/** `meaning` is the push of the case's embedding. */
type Explaining = { bothWays?: boolean; meaning?: number };

/** A case's score, and the `most` things that pushed it hardest toward its verdict or, if `bothWays`, toward either. */
export function explain(weights: Float64Array, text: Text, most: number, { bothWays, meaning = 0 }: Explaining = {}) {
  const origins: Origins = { words: [], starts: [], lengths: [] };
  const features = featuresOf(text, origins);
  const { buckets, ends, scales, signals } = features;
  const { words, starts, lengths } = origins;
  const score = sigmoid(dot(weights, features) + meaning);
  // A term is first seen at the same word in every span, so its pushes add up in one slot. The signals' slots follow.
  const terms = 2 * words.length;
  const pushes = new Float64Array(terms + DRIVER_NAMES.length);
  pushes[terms + signals.length] = meaning;
  for (let span = 0, at = 0; span < ends.length; span++) {
    for (; at < ends[span]!; at++)
      pushes[2 * starts[at]! + lengths[at]! - 1]! += weights[buckets[at]!]! * scales[span]!;
  }
  signals.forEach((value, at) => !isPresence(at) && (pushes[terms + at] = weights[BUCKETS + at]! * value));

  const drivers: Driver[] = [];
  const sign = score >= 0.5 ? 1 : -1;
  while (drivers.length < most) {
    let [top, strongest] = [-1, 0];
    for (let at = 0; at < pushes.length; at++) {
      const strength = bothWays ? Math.abs(pushes[at]!) : sign * pushes[at]!;
      if (strength > strongest) [top, strongest] = [at, strength];
    }
    if (top < 0) break;
    const name = DRIVER_NAMES[top - terms] ?? phraseOf(words.slice(top >> 1, (top >> 1) + 1 + (top & 1)));
    drivers.push({ name, isSignal: top >= terms, push: pushes[top]! });
    pushes[top] = 0;
  }
  return { score, drivers };
}

/** These signals are the same for most of a task's cases, so they explain no single verdict. */
const isPresence = (signal: number) => SIGNALS[signal]!.startsWith("having");

/** What pushed these cases hardest in all, each way. A model holds no words, so they are found in the cases' text. */
export function strongestDrivers(weights: Float64Array, texts: Text[], most: number) {
  const totals = new Map<string, Driver & { cases: number }>();
  for (const text of texts) {
    for (const driver of explain(weights, text, 12, { bothWays: true }).drivers) {
      const key = `${driver.isSignal} ${driver.name}`;
      const { push = 0, cases = 0 } = totals.get(key) ?? {};
      totals.set(key, { ...driver, push: push + driver.push, cases: cases + 1 });
    }
  }
  const common = [...totals.values()].filter(({ cases }) => cases >= 3).sort((a, b) => a.push - b.push);
  return {
    towardFail: common.filter(({ push }) => push < 0).slice(0, most),
    towardPass: common
      .filter(({ push }) => push > 0)
      .reverse()
      .slice(0, most),
  };
}
