import type { DisputeCause } from "@/lib/schemas/case";
import type { GoldState } from "@/lib/schemas/ingest";

/** How long a drift alarm or a demotion waits for the second read of a fail. */
export const CONFIRMATION_WAIT_DAYS = 3;

/** A label or a ruling that counts. */
export type LiveLabel = {
  id: number;
  rater: string;
  verdict: string;
  adjudication: boolean;
  imported: boolean;
  /** Asked for because of an earlier answer, and so not a random second opinion. */
  followUp: boolean;
};

export type Challenge = {
  /** The case's newest label when it was challenged. */
  afterLabelId: number;
  /** Those whose read would not be blind: the challenger, and whoever had labelled or ruled. */
  barred: string[];
};

/** What was asked of people for one property of a case, and what became of it apart from labels. */
export type Asked = {
  needed: number;
  confirmFails?: boolean;
  /** Whether anyone skipped it. That stays true when they bring it back, until they label it. */
  skipped?: boolean;
  /** The people who have it skipped now. */
  skips?: number;
  challenge?: Challenge | null;
};

export type Gold = {
  state: GoldState;
  /** Whether the queue should still serve the case. */
  open: boolean;
  /** Why it is served once more, if it is. */
  followUp: "confirmation" | "hard-case" | "challenge" | null;
  /** The labels that figures of agreement read, and whether they differ. */
  labels: number;
  differed: boolean;
};

type Outcome = Pick<Gold, "state" | "open" | "followUp">;

/**
 * What a case's live labels, oldest first, add up to; null while no one has answered or skipped it. Disagreement is
 * never out-voted: only a ruling ends it.
 */
export function goldOf(live: LiveLabel[], asked: Asked): Gold | null {
  if (!live.length && !asked.skipped) return null;
  const planned = live.filter(({ adjudication, followUp }) => !adjudication && !followUp);
  const outcome = isOpenChallenge(live, asked.challenge) ? afterChallenge(live, asked) : outcomeOf(live, asked);
  return { ...outcome, labels: planned.length, differed: differ(planned.map(({ verdict }) => verdict)) };
}

const differ = (verdicts: string[]) => verdicts.some((verdict) => verdict !== verdicts[0]);

/** A reviewer's "cannot judge" hands the case on. An imported one has no one to hand it to, and is an answer. */
const handsOn = ({ verdict, imported }: LiveLabel) => verdict === "cannot-judge" && !imported;
const answerOf = ({ verdict }: LiveLabel) => (verdict === "cannot-judge" ? "ambiguous" : (verdict as GoldState));

const closed = (state: GoldState): Outcome => ({ state, open: false, followUp: null });

/** A hard case is an open dispute. It goes to one more reviewer, and after that only an owner can settle it. */
const hardCase = (declined: number): Outcome =>
  declined > 1 ? closed("disputed") : { state: "disputed", open: true, followUp: "hard-case" };

function outcomeOf(live: LiveLabel[], { needed, confirmFails, skipped, skips = 0 }: Asked): Outcome {
  const ruling = live.findLast(({ adjudication }) => adjudication);
  if (ruling) return closed(answerOf(ruling));
  const answers = live.filter((label) => !handsOn(label));
  const split = differ(answers.map(answerOf));
  const declined = live.length - answers.length + skips;
  if (answers.length < needed) {
    // With an overlap, the people who were asked for anyway all get their turn.
    if (declined || skipped) return hardCase(declined + answers.length - (needed - 1));
    return { state: split ? "disputed" : "pending", open: true, followUp: null };
  }
  if (split) return closed("disputed");

  const first = answers[0]!;
  if (!confirmFails || answers.length > 1 || first.verdict !== "fail" || first.imported) return closed(answerOf(first));
  const doubters = live.filter((label) => label.id > first.id).length;
  return doubters ? hardCase(doubters + skips) : { state: "fail", open: true, followUp: "confirmation" };
}

const isBlindRead = (label: LiveLabel, { afterLabelId, barred }: Challenge) =>
  label.id > afterLabelId && !label.adjudication && !label.imported && !barred.includes(label.rater);

/** A challenge ends with a later ruling, or with the last of the labels that it doubted. */
function isOpenChallenge(live: LiveLabel[], challenge: Challenge | null | undefined) {
  if (!challenge || live.some((it) => it.adjudication && it.id > challenge.afterLabelId)) return false;
  return live.some((it) => it.id <= challenge.afterLabelId || (!it.imported && challenge.barred.includes(it.rater)));
}

/** The gold stands again once a blind read agrees with it. A read that differs leaves it to an owner. */
function afterChallenge(live: LiveLabel[], asked: Asked): Outcome {
  const reads = live.filter((label) => isBlindRead(label, asked.challenge!));
  const answers = reads.filter((label) => !handsOn(label));
  if (!answers.length) {
    const outcome = hardCase(reads.length + (asked.skips ?? 0));
    return outcome.open ? { ...outcome, followUp: "challenge" } : outcome;
  }
  const { state } = outcomeOf(
    live.filter((label) => !reads.includes(label)),
    { needed: 1 },
  );
  return closed(answers.every(({ verdict }) => verdict === state) ? state : "disputed");
}

/** Why a case that is in dispute is so. */
export function disputeCause(live: LiveLabel[], { challenge }: Asked): DisputeCause {
  if (isOpenChallenge(live, challenge)) return "challenge";
  return differ(live.filter((label) => !handsOn(label)).map(answerOf)) ? "split" : "hard-case";
}

/** The verdict that more than half of a case's labels gave, if there is one. */
export function majorityOf(live: LiveLabel[]) {
  const labels = live.filter(({ adjudication }) => !adjudication);
  const votes = (verdict: string) => labels.filter((it) => it.verdict === verdict).length;
  // One label is no majority: its case is in dispute because it was skipped or challenged.
  const verdict = (["pass", "fail"] as const).find((it) => votes(it) > Math.max(1, labels.length / 2));
  return verdict ? { verdict, votes: votes(verdict), of: labels.length } : null;
}

/** A label or a ruling that is not voided, whether or not a later one has superseded it. */
export type StoredLabel = LiveLabel & { byMajority: boolean };

/** Each rater's newest label and the newest ruling, unless it is an undo: the rule of the `live_labels` view. */
export function liveOf<Label extends LiveLabel>(stored: Label[]): Label[] {
  const newest = new Map(stored.map((label) => [label.adjudication ? "ruling" : label.rater, label]));
  return [...newest.values()].filter(({ verdict }) => verdict !== "withdrawn").sort((a, b) => a.id - b.id);
}

/**
 * The rulings that go when some of a case's labels are voided: an owner's own with the last of the labels that it ruled
 * on, and one for the majority with any of them, since it was only their count.
 */
export function lapsedRulings<Label extends StoredLabel>(stored: Label[], voided: ReadonlySet<number>): Label[] {
  return stored.filter((ruling) => {
    if (!ruling.adjudication || voided.has(ruling.id)) return false;
    const ruledOn = liveOf(stored.filter(({ id, adjudication }) => id < ruling.id && !adjudication));
    const gone = ruledOn.filter(({ id }) => voided.has(id)).length;
    return gone > 0 && (ruling.byMajority || gone === ruledOn.length);
  });
}
