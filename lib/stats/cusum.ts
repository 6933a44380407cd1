type Cusum = {
  /** True, or 1, for a hit. */
  outcomes: ArrayLike<boolean | number>;
  /** The healthy hit rate and the degraded one. */
  p0: number;
  p1: number;
  threshold: number;
  weights?: ArrayLike<number>;
};

/** The score after each outcome, up to and including the first that reaches the threshold. */
export function cusumPath({ outcomes, p0, p1, threshold, weights }: Cusum): Float64Array {
  const [hit, miss] = [Math.log(p1 / p0), Math.log((1 - p1) / (1 - p0))];
  const path = new Float64Array(outcomes.length);
  let [score, at] = [0, 0];
  for (; at < outcomes.length && score < threshold; at++) {
    score = Math.max(0, score + (weights?.[at] ?? 1) * (outcomes[at] ? hit : miss));
    path[at] = score;
  }
  return path.subarray(0, at);
}

/** An alarm for a fall in a hit rate. It banks no credit for a good past. */
export function bernoulliCusum(input: Cusum): { alarmIndex: number | null; score: number } {
  const path = cusumPath(input);
  const score = path.at(-1) ?? 0;
  return { alarmIndex: score >= input.threshold ? path.length - 1 : null, score };
}
