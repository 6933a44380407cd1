import { seededRandom } from "@/lib/common/random";
import { advisoryEvaluator } from "@/lib/rules/declarations";
import { REPLIES } from "@/lib/rules/demo-tasks";
import type { Evaluator } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import type { NewVerdict } from "@/lib/schemas/ingest";
import { addEvaluator } from "@/lib/server/core/declarations/add-evaluators";
import { recordVerdicts } from "@/lib/server/evidence/ingest/receive-batch";
import { simulateVerdict } from "@/lib/server/features/demo/simulation/simulate";
import { JUDGES, type Beat, type Stage } from "@/lib/server/features/demo/simulation/stage";
import { recordReview } from "@/lib/server/features/monitors/task-review";
import { CASES_A_WEEK, skills, WEEKS } from "./support-replies";

const OUTCOME: Evaluator = {
  ...advisoryEvaluator({ property: "ticket_stayed_closed", technique: "deterministic", version: "1" }),
  target: "outcome",
  evaluation_basis: { kind: "downstream_result", ref: "ticket_not_reopened_in_7_days" },
};
const REOPENED = { faulty: 0.3, sound: 0.02 };

/** The ids of the replies of so many weeks, which end `weeksAgo`. */
const replies = (weeks: number, weeksAgo: number) =>
  Array.from({ length: weeks * CASES_A_WEEK }, (_, at) => `reply-${(WEEKS - weeksAgo) * CASES_A_WEEK - at}`);

function lookBack({ as, cast, faults }: Stage) {
  const random = seededRandom("hindsight");
  const outcomes = replies(4, 1).map((id): NewVerdict => {
    const reopened = random() < (faults.has(id) ? REOPENED.faulty : REOPENED.sound);
    return { case: id, evaluator: keyOf(OUTCOME), verdict: reopened ? "fail" : "pass" };
  });
  const repeats = skills(0, "delivery")
    .filter(([key]) => key !== JUDGES.classifier)
    .flatMap(([key, skill]) =>
      replies(0.5, 1).map((id) => ({ ...simulateVerdict(random, key, skill, faults.get(id)), case: id, attempt: 2 })),
    );
  return recordVerdicts(as(cast.owner), { task: REPLIES, verdicts: [...outcomes, ...repeats] });
}

/** What is learnt afterwards: whether each ticket was reopened, and what the judges say when asked again. */
export const hindsight: Beat[] = [
  { daysAgo: WEEKS * 7, play: ({ as, cast }) => addEvaluator(as(cast.owner), { task: REPLIES, ...OUTCOME }) },
  {
    daysAgo: 9,
    play: ({ as, cast }) =>
      recordReview(as(cast.owner), { task: REPLIES, note: "Read the drift alarm and its misses." }),
  },
  { daysAgo: 0.015, play: lookBack },
];
