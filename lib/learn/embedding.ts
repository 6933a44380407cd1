import { SPANS } from "./features";

/** What a classifier learned of its cases' embeddings. `offset` is their weighted sum for an average case. */
export type EmbeddingWeights = { weights: number[]; offset: number };

/** Embeddings of length 1 that differ by less than this are all but the same, and their noise is not made larger. */
const LEAST_VARIANCE = 1e-3;

export function dotVectors(first: ArrayLike<number>, second: ArrayLike<number>) {
  let sum = 0;
  for (let at = 0; at < first.length; at++) sum += first[at]! * second[at]!;
  return sum;
}

/** How far an embedding moves the log odds toward a pass. */
export const pushOf = ({ weights, offset }: EmbeddingWeights, embedding: Float32Array) =>
  dotVectors(weights, embedding) - offset;

/**
 * Centres embeddings in place, and scales them to vary as much as the words do. Many models give every text nearly the
 * same direction, and the penalty would then leave them no say. Gives what turns weights that were fitted to the
 * changed embeddings into weights for the original ones.
 */
export function standardise(embeddings: Float32Array[]) {
  const mean = new Float64Array(embeddings[0]!.length);
  let squares = 0;
  for (const embedding of embeddings) {
    embedding.forEach((value, at) => (mean[at]! += value / embeddings.length));
    squares += dotVectors(embedding, embedding) / embeddings.length;
  }
  const scale = Math.sqrt(SPANS.length / Math.max(LEAST_VARIANCE, squares - dotVectors(mean, mean)));
  for (const embedding of embeddings) embedding.forEach((value, at) => (embedding[at] = (value - mean[at]!) * scale));
  return (fitted: Float64Array): EmbeddingWeights => {
    const weights = Array.from(fitted, (weight) => weight * scale);
    return { weights, offset: dotVectors(weights, mean) };
  };
}
