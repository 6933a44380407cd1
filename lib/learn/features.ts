import { hashText, mix } from "./hash";
import { SIGNALS, signalsOf, type Text } from "./signals";
import { replyOf, textOf, wordsOf } from "./words";

export const BUCKETS = 2 ** 18;
/** Weights are one for each bucket, then one for each signal, then the bias. */
export const BIAS = BUCKETS + SIGNALS.length;
export const DIMENSIONS = BIAS + 1;

/** Words and word pairs are taken from the whole output, and again from its opening. */
const SPANS = [Infinity, 20];

/**
 * A case as numbers. Each span lists the buckets that it hits, and all of them have the span's `scale`, which gives
 * the span a length of 1. So a feature takes four bytes.
 */
export type Features = { buckets: Int32Array; ends: number[]; scales: number[]; signals: number[] };

/** Where in the output's words each entry of `buckets` was first seen, and how many words it is. */
export type Origins = { words: string[]; starts: number[]; lengths: number[] };

/** The span in which each bucket was last hit. It spares a set for each span. */
const lastHit = new Float64Array(BUCKETS);
let spansRead = 0;

/** Fills `origins`, if given. */
export function featuresOf(text: Text, origins?: Origins): Features {
  const words = wordsOf(textOf(replyOf(text.output)));
  const hashes = words.map(hashText);
  const [buckets, ends, scales]: [number[], number[], number[]] = [[], [], []];
  SPANS.forEach((span, salt) => {
    const [first, stamp, count] = [buckets.length, ++spansRead, Math.min(span, words.length)];
    for (let start = 0; start < count; start++) {
      for (let length = 1, hash = salt + 1; length <= 2 && start + length <= count; length++) {
        hash = mix(hash, hashes[start + length - 1]!);
        const bucket = hash & (BUCKETS - 1);
        if (lastHit[bucket] === stamp) continue;
        lastHit[bucket] = stamp;
        buckets.push(bucket);
        origins?.starts.push(start);
        origins?.lengths.push(length);
      }
    }
    ends.push(buckets.length);
    scales.push(1 / Math.sqrt(buckets.length - first || 1));
  });
  if (origins) origins.words = words;
  // An array that has grown keeps spare room, which would add up over a training set. A copy has none.
  const signals = signalsOf(words, text).slice();
  return { buckets: new Int32Array(buckets), ends: ends.slice(), scales: scales.slice(), signals };
}

export function dot(weights: Float64Array, { buckets, ends, scales, signals }: Features): number {
  let total = weights[BIAS]!;
  for (let span = 0, at = 0; span < ends.length; span++) {
    let sum = 0;
    for (const end = ends[span]!; at < end; at++) sum += weights[buckets[at]!]!;
    total += sum * scales[span]!;
  }
  for (let at = 0; at < signals.length; at++) total += weights[BUCKETS + at]! * signals[at]!;
  return total;
}

/** Adds the features, `times` over, to the weights. */
export function addTo(weights: Float64Array, { buckets, ends, scales, signals }: Features, times: number) {
  weights[BIAS]! += times;
  for (let span = 0, at = 0; span < ends.length; span++) {
    const step = times * scales[span]!;
    for (const end = ends[span]!; at < end; at++) weights[buckets[at]!]! += step;
  }
  for (let at = 0; at < signals.length; at++) weights[BUCKETS + at]! += times * signals[at]!;
}

export function squaredLength({ ends, scales, signals }: Features): number {
  const words = ends.reduce((sum, end, span) => sum + (end - (ends[span - 1] ?? 0)) * scales[span]! ** 2, 0);
  return signals.reduce((sum, value) => sum + value * value, 1 + words);
}

/**
 * Removes, in place, each bucket that only one group hits. It could teach nothing about other cases, and a name or a
 * number that one case holds then leaves no weight of its own.
 */
export function dropRareBuckets(examples: { group: string; features: Features }[]) {
  const SHARED = -1;
  const [owners, groups] = [new Int32Array(BUCKETS), new Map<string, number>()];
  for (const { group, features } of examples) {
    if (!groups.has(group)) groups.set(group, groups.size + 1);
    const own = groups.get(group)!;
    for (const bucket of features.buckets) owners[bucket] = !owners[bucket] || owners[bucket] === own ? own : SHARED;
  }
  for (const { features } of examples) {
    let [at, kept] = [0, 0];
    const { buckets } = features;
    features.ends = features.ends.map((end) => {
      for (; at < end; at++) if (owners[buckets[at]!] === SHARED) buckets[kept++] = buckets[at]!;
      return kept;
    });
    features.buckets = buckets.subarray(0, kept);
  }
}
