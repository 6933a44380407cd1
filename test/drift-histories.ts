import { seededRandom } from "@/lib/common/random";
import { designOf } from "@/lib/rules/calibration/design";
import { replayDrift } from "@/lib/rules/calibration/drift";
import { DEFAULT_POLICY } from "@/lib/schemas/policy";
import { drawnCase, JUDGE, NEW_JUDGE, NOW, sampleFacts } from "./evidence";

export const HISTORY = { days: 365, changeDay: 90, labelsADay: 20, failureRate: 0.2, tnr: 0.95 };

const { days, changeDay, labelsADay, failureRate, tnr } = HISTORY;
const CHANGE_AT = changeDay * labelsADay;

/** A year of cases, in the order of the replay. Each history gives them its own gold and verdicts. */
const year = Array.from({ length: days * labelsADay }, (_, at) =>
  drawnCase(at, "pass", { [JUDGE]: "pass" }, { daysAgo: days - Math.floor(at / labelsADay) }),
).sort((a, b) => (a.order < b.order ? -1 : 1));
const samples = [sampleFacts([{ size: 1_000_000, verdicts: {} }])];

/**
 * A simulated year of random labels, replayed by the console's own rule at the default bars. The judge's TPR goes from
 * `before` to `after`. Null if no alarm rose, and otherwise how long after that change the first did.
 */
export function firstAlarm(seed: number, before: number, after: number) {
  const random = seededRandom(`${seed} ${before} ${after}`);
  for (const [at, { gold, verdicts }] of year.entries()) {
    const fails = random() < failureRate;
    const right = random() < (fails ? (at < CHANGE_AT ? before : after) : tnr);
    gold!.state = fails ? "fail" : "pass";
    verdicts[JUDGE]!.outcome = fails === right ? "fail" : "pass";
  }
  const [alarm] = replayDrift(
    { design: designOf({ samples, drawn: [...year] }), judge: NEW_JUDGE, policy: DEFAULT_POLICY, now: NOW },
    [],
  ).newAlarms;
  if (!alarm) return null;
  const at = year.findIndex(({ order }) => order === alarm.order);
  const failures = year.slice(CHANGE_AT, at + 1).filter(({ gold }) => gold!.state === "fail").length;
  return { rate: alarm.rate, days: Math.floor(at / labelsADay) - changeDay + 1, failures };
}
