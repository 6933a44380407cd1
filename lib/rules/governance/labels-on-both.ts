import type { JudgeFacts, IncumbentFacts } from "@/lib/schemas/motion-evidence";
import { sum } from "@/lib/stats";
import { byRate, GOLD_CLASS, RATES, type RateName } from "../calibration/hits";
import { labelsUntil } from "../calibration/labels-to-settle";
import { scaled, type Tallied } from "../calibration/tally";
import { allocate } from "../sampling/allocate";
import { countOf, isShownOver } from "./checks";

/** With fewer labels than this in a gold class, the judges are taken to be equally good. */
const ENOUGH = 10;
const ASSUMED = { hitRate: 0.9, failRate: 0.1, differ: 0.1 };
const UNIT = 1_000;
const SIDES = ["fail", "pass"] as const;
const PATTERNS = SIDES.flatMap((own) => SIDES.map((its) => [own, its] as const));

/** Of one gold class: its share of all cases, and how often the candidate is right, alone right, and alone wrong. */
type Outlook = { share: number; hit: number; gain: number; loss: number };

/** The weight of the cases with a value, or of all of them. Weights have a mean of 1 in each sample. */
const weightOf = (tally: Tallied, value?: number) =>
  sum(tally, ({ strata }) => {
    const scale = sum(strata, (it) => it.labelled) / sum(strata, (it) => it.size);
    const weighed = strata.filter(({ labelled }) => labelled > 0);
    return sum(weighed, (it) => (countOf([{ strata: [it] }], value) * scale * it.size) / it.labelled);
  });

function outlookOf({ overall, traffic }: JudgeFacts, { paired, agreement }: IncumbentFacts) {
  if (RATES.every((rate) => countOf(paired[rate]) >= ENOUGH)) {
    const weights = byRate((rate) => weightOf(paired[rate]));
    return byRate((rate): Outlook => ({
      share: weights[rate] / (weights.tpr + weights.tnr),
      hit: overall[rate].estimate ?? 0,
      gain: weightOf(paired[rate], 1) / weights[rate],
      loss: weightOf(paired[rate], -1) / weights[rate],
    }));
  }
  const failRate = traffic.fail && traffic.pass ? traffic.fail / (traffic.fail + traffic.pass) : ASSUMED.failRate;
  const half = (agreement.cases ? agreement.differ / agreement.cases : ASSUMED.differ) / 2;
  return byRate((rate): Outlook => ({
    share: rate === "tpr" ? failRate : 1 - failRate,
    hit: ASSUMED.hitRate,
    gain: half,
    loss: half,
  }));
}

/** The share of all cases that are of this gold class and have this pair of verdicts, and what each is worth. */
function cellOf({ share, hit, gain, loss }: Outlook, rate: RateName, sides: readonly [string, string]) {
  const [own, its] = [Number(sides[0] === GOLD_CLASS[rate]), Number(sides[1] === GOLD_CLASS[rate])];
  const alike = Math.max(0, 1 - gain - loss);
  const bothRight = Math.min(alike, Math.max(0, hit - gain));
  const chance = own === its ? (own ? bothRight : alike - bothRight) : own ? gain : loss;
  return { value: own - its, share: share * chance };
}

/**
 * About how many labels a sample on both judges' verdicts needs, on top of those so far, to show the candidate within
 * the margin. Null if no number in reach would.
 */
export function labelsOnBoth(
  candidate: JudgeFacts,
  incumbent: IncumbentFacts,
  margin: number,
  bestOf = 1,
): number | null {
  const outlook = outlookOf(candidate, incumbent);
  const groups = PATTERNS.map((sides) => {
    const cells = byRate((rate) => cellOf(outlook[rate], rate, sides));
    return { sides: [...sides], cells, size: cells.tpr.share + cells.tnr.share, least: 1, room: UNIT };
  }).filter(({ size }) => size > 0);
  const counts = allocate(groups, UNIT);
  const expected = byRate((rate): Tallied => {
    const strata = groups.map(({ size, cells: { [rate]: cell } }, at) => ({
      size,
      labelled: counts[at]!,
      cells: [{ value: cell.value, count: (counts[at]! * cell.share) / size }],
    }));
    return [{ strata, groups: incumbent.paired[rate][0]?.groups }];
  });
  return labelsUntil(UNIT, (factor) =>
    RATES.every((rate) =>
      isShownOver([...incumbent.paired[rate], ...scaled(expected[rate], factor - 1)], -margin, bestOf),
    ),
  );
}
