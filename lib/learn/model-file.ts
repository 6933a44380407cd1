import type { EmbeddingWeights } from "./embedding";
import { BIAS, BUCKETS, DIMENSIONS } from "./features";
import { SIGNALS } from "./signals";

/** Names the way that text becomes features. A change to that is a new format, and stored models keep the old one. */
const MODEL_FORMAT = "touchstone-classifier-1";

/** Where a model's embeddings come from. `probe` is that source's embedding of a fixed sentence. */
export type EmbeddingSource = { endpoint: string; model: string; maxBytes: number; probe: number[] };

/** A model as it is stored and downloaded. It holds numbers, and no word of any case. */
export type ModelFile = {
  format: typeof MODEL_FORMAT;
  bias: number;
  signals: Record<string, number>;
  /** The buckets that have a weight, and those weights. */
  buckets: number[];
  weights: number[];
  embedding?: EmbeddingSource & EmbeddingWeights;
};

const rounded = (weight: number) => Math.round(weight * 1e6) / 1e6;

export function toModelFile(all: Float64Array, embedding?: ModelFile["embedding"]): ModelFile {
  const buckets = Array.from({ length: BUCKETS }, (_, at) => at).filter((at) => rounded(all[at]!) !== 0);
  return {
    format: MODEL_FORMAT,
    bias: rounded(all[BIAS]!),
    signals: Object.fromEntries(SIGNALS.map((name, at) => [name, rounded(all[BUCKETS + at]!)])),
    buckets,
    weights: buckets.map((at) => rounded(all[at]!)),
    embedding: embedding && {
      ...embedding,
      probe: embedding.probe.map(rounded),
      weights: embedding.weights.map(rounded),
      offset: rounded(embedding.offset),
    },
  };
}

export function weightsOf({ bias, signals, buckets, weights }: Omit<ModelFile, "format">): Float64Array {
  const all = new Float64Array(DIMENSIONS);
  buckets.forEach((bucket, at) => (all[bucket] = weights[at]!));
  SIGNALS.forEach((name, at) => (all[BUCKETS + at] = signals[name]!));
  all[BIAS] = bias;
  return all;
}
