import { mix } from "./hash";
import { addRow, dotRow, squaredLength, type Row } from "./training-set";

/** What a teacher's verdict counts for, beside a label. */
const TAUGHT_WEIGHT = 0.5;
const MAX_PASSES = 60;

export const sigmoid = (value: number) => 1 / (1 + Math.exp(-value));

/**
 * An L2 logistic regression in which passes and fails weigh the same in all. A larger `c` is a weaker penalty. It
 * overwrites `weights`.
 *
 * It is coordinate descent on the dual: the weights are a sum of the examples, and each step finds the best share for
 * one of them. So a pass over the data costs its features, however many buckets there are. It stops once the log odds
 * that the shares imply are within `tolerance` of the model's own, on average.
 */
export function fitRegression(weights: Float64Array, examples: Row[], c: number, tolerance = 0.02) {
  weights.fill(0);
  const weightOf = ({ taught }: Row) => (taught ? TAUGHT_WEIGHT : 1);
  const totals = [0, 0];
  for (const it of examples) totals[Number(it.pass)]! += weightOf(it);
  const each = (c * (totals[0]! + totals[1]!)) / 2;
  const lengths = new Float64Array(examples.length).map((_, at) => squaredLength(weights, examples[at]!));
  // An example's share is its bound times the sigmoid of its logit.
  const [shares, logits] = [new Float64Array(examples.length), new Float64Array(examples.length)];
  const order = new Int32Array(examples.length).map((_, at) => at);

  for (let pass = 1; pass <= MAX_PASSES; pass++) {
    shuffle(order, pass);
    let gap = 0;
    for (const at of order) {
      const example = examples[at]!;
      const sign = example.pass ? 1 : -1;
      const bound = (each * weightOf(example)) / totals[Number(example.pass)]!;
      const margin = sign * dotRow(weights, example);
      gap += Math.abs(logits[at]! + margin);
      logits[at] = solveLogit(logits[at]!, margin - lengths[at]! * shares[at]!, lengths[at]! * bound);
      const share = bound * sigmoid(logits[at]);
      addRow(weights, example, sign * (share - shares[at]!));
      shares[at] = share;
    }
    if (pass > 1 && gap <= tolerance * examples.length) break;
  }
}

/** The root of t + offset + slope · sigmoid(t). Newton's method cannot cycle if it halts at 0, where the curve bends. */
function solveLogit(start: number, offset: number, slope: number) {
  let logit = start;
  for (let step = 0; step < 50; step++) {
    const share = sigmoid(logit);
    const next = logit - (logit + offset + slope * share) / (1 + slope * share * (1 - share));
    if (Math.abs(next - logit) < 1e-4) return next;
    logit = next * logit < 0 ? 0 : next;
  }
  return logit;
}

function shuffle(order: Int32Array, seed: number) {
  for (let at = order.length - 1; at > 0; at--) {
    const other = (mix(seed, at) >>> 0) % (at + 1);
    const moved = order[at]!;
    order[at] = order[other]!;
    order[other] = moved;
  }
}
