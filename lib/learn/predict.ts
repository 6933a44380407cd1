import { BUCKETS, dot, featuresOf, type Origins } from "./features";
import { sigmoid } from "./regression";
import { SIGNALS, type Text } from "./signals";
import { phraseOf } from "./words";

/** A word, a pair of words or a signal, and how far it moved the log odds toward a pass. */
export type Driver = { name: string; isSignal: boolean; push: number };

/** From 0 to 1. A case passes at 0.5 and above. */
export const scoreOf = (weights: Float64Array, text: Text) => sigmoid(dot(weights, featuresOf(text)));

/** An embedding's numbers have no names, so their pushes are told as one. */
const DRIVER_NAMES = [...SIGNALS.map((name) => (name === "length" ? "a longer output" : name)), "its meaning"];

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
  SIGNALS.forEach((name, at) => {
    // Every case has a length, and most of a task's have the same parts, so neither explains a single verdict.
    const isTold = !name.startsWith("having") && (bothWays || name !== "length");
    if (isTold) pushes[terms + at] = weights[BUCKETS + at]! * signals[at]!;
  });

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

/** A driver is listed only if it is among the strongest 40 in 3 cases or more. */
const [DRIVERS_A_CASE, LEAST_CASES] = [40, 3];

/**
 * What pushed these cases hardest in all, each way. A model holds no words, so they are found in the cases' text. Words
 * such as "the" push every case a little, so a push counts for less the more often it lost to the other verdict.
 */
export function strongestDrivers(weights: Float64Array, texts: Text[], most: number) {
  const totals = new Map<string, Driver & { cases: number; lost: number }>();
  const verdicts = { pass: 0, fail: 0 };
  for (const text of texts) {
    const { score, drivers } = explain(weights, text, DRIVERS_A_CASE, { bothWays: true });
    verdicts[score >= 0.5 ? "pass" : "fail"]++;
    for (const driver of drivers) {
      const key = `${driver.isSignal} ${driver.name}`;
      const { push = 0, cases = 0, lost = 0 } = totals.get(key) ?? {};
      const hasLost = driver.push > 0 !== score >= 0.5;
      totals.set(key, { ...driver, push: push + driver.push, cases: cases + 1, lost: lost + Number(hasLost) });
    }
  }
  const toward = (sign: number, own: number, other: number) =>
    [...totals.values()]
      .filter(({ push, cases }) => cases >= LEAST_CASES && sign * push > 0)
      .map((it) => {
        const [won, lost] = [(it.cases - it.lost) / (own || 1), it.lost / (other || 1)];
        // A signal is in every case, whatever its verdict, so it gets a middling share.
        const telling = it.isSignal ? 0.25 : (won / (won + 4 * lost)) ** 2;
        return { ...it, strength: sign * it.push * telling };
      })
      .sort((a, b) => b.strength - a.strength)
      .slice(0, most);
  return { towardFail: toward(-1, verdicts.fail, verdicts.pass), towardPass: toward(1, verdicts.pass, verdicts.fail) };
}
