import { hashText, mix } from "./hash";
import { SIGNALS, signalsOf, type Text } from "./signals";
import { replyOf, textOf, wordsOf } from "./words";

export const BUCKETS = 2 ** 18;
/** Weights are one for each bucket, then one for each signal, then the bias. */
export const BIAS = BUCKETS + SIGNALS.length;
export const DIMENSIONS = BIAS + 1;

/** Words and word pairs are taken from the whole output, and again from its opening. */
export const SPANS = [Infinity, 20];

/**
 * A case as numbers. Each span lists the buckets that it hits, and all of them have the span's `scale`, which gives
 * the span a length of 1.
 */
export type Features = { buckets: number[]; ends: number[]; scales: number[]; signals: number[] };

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
  return { buckets, ends, scales, signals: signalsOf(words, text) };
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
