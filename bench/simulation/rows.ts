import { seededRandom } from "@/lib/common/random";
import { promotion, succession } from "./approvals";
import type { Setting } from "./history";
import { everOf, lowestShareOf, meanOf, medianOf, type Summary } from "./summaries";
import type { Random } from "./traffic";
import {
  casesToJudgedDemotion,
  failuresToAlarm,
  intervalsHold,
  labelsToDemotion,
  labelsToPass,
  shownTpr,
} from "./trials";

// The rows of the table in docs/simulation.md.

export type Target = { atLeast: number } | { atMost: number };
export type Row = { figure: string; name: string; runs: number; target?: Target; measure(runs: number): Summary };

type Changes = Partial<Setting> & { runs?: number; target?: Target };
type Figure<Outcome> = {
  figure: string;
  trial: (setting: Setting, random: Random) => Outcome;
  summarise: (outcomes: Outcome[]) => Summary;
};

/** Each run has its own seed, so a row's figure depends on no other row, and more runs only add to it. */
function rowsOf<Outcome>(
  { figure, trial, summarise }: Figure<Outcome>,
  shared: Changes & Pick<Setting, "pace"> & { runs: number },
  settings: Record<string, Changes>,
): Row[] {
  return Object.entries(settings).map(([name, own]) => {
    const { runs, target, ...setting } = { ...USUAL, ...shared, ...own };
    const outcomeOf = (_: unknown, run: number) => trial(setting, seededRandom(`${figure} ${name} ${run}`));
    return { figure, name, runs, target, measure: (length) => summarise(Array.from({ length }, outcomeOf)) };
  });
}

const USUAL: Omit<Setting, "pace"> = { failureRate: 0.1, judge: { tpr: 0.9, tnr: 0.95 }, design: "random" };

/** Samples of four weeks each, in which a fifth of the cases are labelled. */
const pace = (samples: number, labelsAWeek: number) => ({
  samples,
  periodDays: 28,
  labels: 4 * labelsAWeek,
  cases: 20 * labelsAWeek,
});
const A_YEAR = 13;
const WEEKLY = { pace: { samples: 52, periodDays: 7, labels: 28, cases: 140 } };
const HEAVY = { pace: { ...pace(A_YEAR, 500), cases: 2_000 }, runs: 60 };

const stratified = { design: "stratified" } as const;
const paired = { design: "paired", incumbent: { tpr: 0.95, tnr: 0.95 } } as const;
const grouped = { groups: { size: 25, correlation: 0.5 } };
const copies = { groups: { size: 25, correlation: 1 } };
const skips = { reviewers: { skips: 0.05 } };
const openSkips = { reviewers: { skips: 0.05, leaveDisputes: true } };
const readers = (error: number, confirmFails: boolean) => ({ reviewers: { error, confirmFails } });
const judge = (tpr: number, tnr = 0.95, abstainsOnFailures = 0) => ({ judge: { tpr, tnr, abstainsOnFailures } });
const fallsTo = (to: NonNullable<Setting["change"]>["to"]) => ({ change: { after: 1, to } });

const RARELY = { target: { atMost: 0.05 } };
/** For a row that shows where the methods stop working. */
const LIMIT = { target: undefined };

const median = (unit: string) => (waits: (number | null)[]) => medianOf(waits, unit);

export const ROWS: Row[] = [
  ...rowsOf(
    { figure: "Coverage", trial: intervalsHold, summarise: lowestShareOf },
    { pace: pace(4, 28), runs: 300, target: { atLeast: 0.94 } },
    {
      // These intervals are exact, and so nearest the target: it takes more runs to tell them from it.
      Random: { runs: 1_500 },
      "Random, grouped": grouped,
      Stratified: stratified,
      "Stratified, grouped": { ...stratified, ...grouped },
      "Stratified, copies": { ...stratified, ...copies },
      "Stratified, copies, 2% failures": { ...stratified, ...copies, failureRate: 0.02 },
      "Paired, grouped": { ...paired, ...grouped },
      "Stratified, 5% skips": { ...stratified, ...skips },
      "Stratified, 5% skips left open": { ...stratified, ...openSkips, ...LIMIT },
      "Stratified, abstains on 30% of failures": { ...stratified, ...judge(0.9, 0.95, 0.3) },
    },
  ),
  ...rowsOf(
    { figure: "Wrong trust", trial: labelsToPass(succession), summarise: everOf },
    { pace: pace(A_YEAR, 28), runs: 200, ...judge(0.8), ...RARELY },
    {
      Random: {},
      "Random, grouped": grouped,
      "Stratified, weekly samples": { ...stratified, ...WEEKLY, runs: 100 },
      "Stratified, grouped": { ...stratified, ...grouped },
      "Stratified, grouped, TNR on the bar": { ...stratified, ...grouped, ...judge(0.99, 0.8) },
      "Stratified, 5% skips left open": { ...stratified, ...openSkips, runs: 100 },
      "Stratified, abstains on 30% of failures": { ...stratified, ...judge(0.96, 0.95, 0.3), runs: 60 },
      "Stratified, abstains on 15% of failures": { ...stratified, ...judge(0.96, 0.95, 0.15), runs: 60, ...LIMIT },
    },
  ),
  ...rowsOf(
    { figure: "Wrong handoff", trial: labelsToPass(succession), summarise: everOf },
    { pace: pace(A_YEAR, 28), runs: 200, ...paired, ...RARELY },
    { Paired: {}, "Paired, grouped": grouped },
  ),
  ...rowsOf(
    { figure: "Wrong promotion", trial: labelsToPass(promotion), summarise: everOf },
    { pace: pace(A_YEAR, 28), runs: 200, ...RARELY },
    { "Random, grouped": grouped, "Stratified, grouped": { ...stratified, ...grouped } },
  ),
  ...rowsOf(
    { figure: "False alarm", trial: failuresToAlarm, summarise: everOf },
    { pace: pace(A_YEAR, 50), runs: 100, ...judge(0.85, 0.85), ...RARELY },
    {
      Random: {},
      "Random, grouped": grouped,
      "Stratified, grouped": { ...stratified, ...grouped },
      "Random, 500 labels a week": HEAVY,
    },
  ),
  ...rowsOf(
    { figure: "False demotion", trial: labelsToDemotion, summarise: everOf },
    { pace: pace(A_YEAR, 50), runs: 100, failureRate: 0.07, ...RARELY },
    {
      Random: {},
      "Random, grouped": grouped,
      "Stratified, grouped": { ...stratified, ...grouped },
      "Random, 500 labels a week": HEAVY,
      "Fails 9%": { failureRate: 0.09, ...LIMIT },
    },
  ),
  ...rowsOf(
    { figure: "False demotion", trial: casesToJudgedDemotion, summarise: everOf },
    { pace: pace(4, 28), runs: 200, failureRate: 0.07, ...judge(0.9, 0.9), ...stratified, ...RARELY },
    { "By an async .90/.90 judge": {} },
  ),
  ...rowsOf(
    { figure: "Alarm delay", trial: failuresToAlarm, summarise: median("failures") },
    { pace: pace(A_YEAR, 50), runs: 40, ...judge(0.95), ...fallsTo(judge(0.6)) },
    { Random: {}, "Stratified, grouped": { ...stratified, ...grouped } },
  ),
  ...rowsOf(
    { figure: "Demotion delay", trial: labelsToDemotion, summarise: median("labels") },
    { pace: pace(6, 50), runs: 40, failureRate: 0.05, ...fallsTo({ failureRate: 0.2 }) },
    { Random: {}, "Stratified, grouped": { ...stratified, ...grouped } },
  ),
  ...rowsOf(
    { figure: "Labels to trust", trial: labelsToPass(succession), summarise: median("labels") },
    { pace: pace(A_YEAR, 50), runs: 40, ...judge(0.95) },
    { Random: {}, Stratified: stratified, "Stratified, grouped": { ...stratified, ...grouped } },
  ),
  ...rowsOf(
    { figure: "Labels to hand off", trial: labelsToPass(succession), summarise: median("labels") },
    { pace: pace(A_YEAR, 50), runs: 40, ...judge(0.95), incumbent: { tpr: 0.9, tnr: 0.9 } },
    { Random: {}, Paired: { design: "paired" } },
  ),
  ...rowsOf(
    { figure: "Labels to promote", trial: labelsToPass(promotion), summarise: median("labels") },
    { pace: pace(A_YEAR, 50), runs: 40, failureRate: 0.05 },
    { Random: {}, "Random, grouped": grouped },
  ),
  ...rowsOf(
    { figure: "Perfect judge's TPR", trial: shownTpr, summarise: meanOf },
    { pace: pace(4, 28), runs: 100, ...judge(1, 1) },
    {
      "2% reader error, one read": readers(0.02, false),
      "2% reader error, fails confirmed": readers(0.02, true),
      "10% reader error, one read": readers(0.1, false),
      "10% reader error, fails confirmed": readers(0.1, true),
    },
  ),
];

export const misses = ({ target }: Row, { value }: Summary) =>
  target !== undefined && ("atLeast" in target ? value < target.atLeast : value > target.atMost);
