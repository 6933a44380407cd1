import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatPercent, formatRate, plural } from "@/lib/common/format";
import type { CascadeReport } from "@/lib/schemas/training";
import { clopperPearson } from "@/lib/stats";
import { drawStep, type Finding } from "./finding";

/** A share that has moved by less than this raises no alert, however certain the move is. */
const SMALLEST_MOVE = 0.1;

/** A cascade that passes on more or fewer cases than its labels did is seeing other work than it was built for. */
export function passedOnFindings(
  task: string,
  cascade: { key: string; property: string },
  { chosen, passes, fails }: CascadeReport,
  { cases, passedOn }: { cases: number; passedOn: number },
): Finding[] {
  const [expected, labels] = [1 - chosen.decidedShare, passes + fails];
  const before = clopperPearson({ successes: Math.round(expected * labels), trials: labels });
  const now = clopperPearson({ successes: passedOn, trials: cases });
  const disjoint = now.lower > before.upper || now.upper < before.lower;
  if (now.estimate === null || !disjoint || Math.abs(now.estimate - expected) < SMALLEST_MOVE) return [];
  const direction = now.estimate > expected ? "more" : "fewer";
  return [
    {
      kind: "passed_on",
      severity: "warning",
      evaluator: cascade.key,
      class: null,
      subject: direction,
      title: `${evaluatorName(cascade.key)} passes on ${direction} cases than expected`,
      message:
        `It passed ${formatRate(now)} of its last ${plural(cases, "case")} to the second judge, against ` +
        `${formatPercent(expected)} of those that chose its thresholds. The work may have changed, and with it the cost ` +
        `and the rates. New labels will tell.`,
      nextStep: drawStep("Draw a sample", task, cascade),
    },
  ];
}
