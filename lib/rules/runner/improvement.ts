// The decisions of "Improve it": which cases the rewriting may read, which it is shown, and what counts as better.

import { groupBy } from "@/lib/common/collections";
import { sha256 } from "@/lib/common/digest";
import type { Outcome } from "@/lib/schemas/ingest";
import type { CheckScore, StoredRound } from "@/lib/schemas/workbench";

/** Each half holds at most this many failures and as many passes, which bounds what a round costs. */
const MOST_IN_A_CLASS = 100;
/** With fewer failures or passes than this to check on, "better" would be chance. */
export const FEWEST_IN_A_CLASS = 5;
const MISTAKES_A_ROUND = 12;

type Labelled = { caseId: number; gold: "pass" | "fail"; group: string };

/**
 * Splits labelled cases into those to study and those to check on. A group's half follows from its name, so it is the
 * same in every round and every later use, and a proposal is never checked on a twin of a case that it was shown.
 * The groups that the draft was already built from are never checked on.
 */
export function splitCases(cases: Labelled[], salt: string, builtFrom: Set<string>) {
  const lots = cases.map((it) => ({ ...it, lot: sha256(`improvement ${salt} ${it.group}`) }));
  lots.sort((a, b) => (a.lot === b.lot ? a.caseId - b.caseId : a.lot < b.lot ? -1 : 1));
  const halves = groupBy(lots, ({ lot, group }) => (lot.at(-1)! < "8" && !builtFrom.has(group) ? "check" : "study"));
  const take = (half: "study" | "check") =>
    [...groupBy(halves.get(half) ?? [], (it) => it.gold).values()].flatMap((own) => own.slice(0, MOST_IN_A_CLASS));
  return { study: take("study"), check: take("check") };
}

type Answered = { gold: "pass" | "fail"; verdict: Outcome };

/** An abstention or an error counts as wrong, or a prompt could win by declining the hard cases. */
export function scoreOf(cases: Answered[]): CheckScore {
  const count = (gold: Answered["gold"], rightOnly: boolean) =>
    cases.filter((it) => it.gold === gold && (!rightOnly || it.verdict === gold)).length;
  return {
    caught: count("fail", true),
    failures: count("fail", false),
    passed: count("pass", true),
    good: count("pass", false),
  };
}

/** Whether TPR plus TNR rose, on the same cases. It is worked in whole numbers, so that a tie is a tie. */
export const isBetter = (after: CheckScore, before: CheckScore) =>
  (after.caught - before.caught) * after.good + (after.passed - before.passed) * after.failures > 0;

/** Missed failures and false alarms in turn. Each `attempt` on the same prompt starts further along. */
export function chooseMistakes<It extends Answered>(cases: It[], attempt: number): It[] {
  const wrong = cases.filter(({ gold, verdict }) => verdict !== gold && verdict !== "error");
  const inTurn = [...groupBy(wrong, (it) => it.gold).values()]
    .flatMap((own) => own.map((it, place) => ({ it, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ it }) => it);
  const start = (attempt * MISTAKES_A_ROUND) % (inTurn.length || 1);
  return [...inTurn.slice(start), ...inTurn.slice(0, start)].slice(0, MISTAKES_A_ROUND);
}

/** The id of the last proposal that was kept or, if none was, of the draft that it began from. */
export const bestOf = (first: number, rounds: StoredRound[]) =>
  rounds.findLast(({ outcome }) => outcome === "kept")?.draft ?? first;
