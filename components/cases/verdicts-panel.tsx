import type { ReactNode } from "react";
import { RegressionButton } from "@/components/releases/regression-button";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { InBatches } from "@/components/ui/in-batches";
import { Term } from "@/components/ui/term";
import { Time } from "@/components/ui/time";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { groupBy } from "@/lib/common/collections";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatDuration, formatMoney } from "@/lib/common/format";
import type { CaseDetail, CaseVerdict } from "@/lib/schemas/case";
import type { NextAction } from "@/lib/schemas/next-action";
import { CriteriaResults } from "./criteria-results";

const FIRST_EVALUATORS = 12;
const MOST_ATTEMPTS = 5;

/** Those that could stop the case come first, and then those that did not pass it. */
const weightOf = (attempts: CaseVerdict[]) =>
  2 * Number(attempts.some((it) => it.authority === "blocking")) + Number(attempts.some((it) => it.verdict !== "pass"));

/** Every attempt of every evaluator, with the authority that it had at the time. */
export function VerdictsPanel({ task, item }: { task: string; item: CaseDetail }) {
  const { verdicts } = item;
  const regression = <RegressionButton key={item.id} task={task} item={item} />;
  if (!verdicts.length)
    return <Card title="Evaluators" description="No evaluator has judged this case." actions={regression} />;
  const evaluators = [...groupBy(verdicts, (it) => it.evaluator)];
  if (evaluators.length > FIRST_EVALUATORS) evaluators.sort(([, a], [, b]) => weightOf(b) - weightOf(a));
  return (
    <Card title={<Term id="evaluator">Evaluators</Term>} actions={regression} flush>
      <InBatches items={evaluators} size={FIRST_EVALUATORS} className="mx-4 mb-3 sm:mx-5">
        {(shown) => (
          <div className="divide-y">
            {shown.map(([key, attempts]) => (
              <div key={key} className="space-y-2 px-4 py-3 sm:px-5">
                <h3 className="font-medium wrap-anywhere">{evaluatorName(key)}</h3>
                <Attempts item={item} attempts={attempts} />
                <Next action={attempts.at(-1)!.nextAction} />
              </div>
            ))}
          </div>
        )}
      </InBatches>
    </Card>
  );
}

/** Of many attempts, the one that counts and the last come first. */
function Attempts({ item, attempts }: { item: CaseDetail; attempts: CaseVerdict[] }) {
  const isKey = (it: CaseVerdict) => it.counted || it === attempts.at(-1);
  const isMany = attempts.length > MOST_ATTEMPTS;
  const ordered = isMany ? attempts.toSorted((a, b) => Number(isKey(b)) - Number(isKey(a))) : attempts;
  return (
    <InBatches items={ordered} size={isMany ? 2 : MOST_ATTEMPTS}>
      {(shown) =>
        shown
          .toSorted((a, b) => a.attempt - b.attempt)
          .map((attempt) => (
            <Attempt key={attempt.attempt} given={attempt} several={attempts.length > 1}>
              {attempt.criteria && <CriteriaResults item={item} criteria={attempt.criteria} rubric={attempt.rubric} />}
            </Attempt>
          ))
      }
    </InBatches>
  );
}

const NEXT: Record<NextAction, string> = {
  stop: "Nothing more is needed.",
  revise: "The worker should change its work.",
  retry: "The evaluator should be asked again.",
  review: "A person must decide, since the attempts disagree or are spent.",
};

const Next = ({ action }: { action: NextAction }) => (
  <p className="text-muted text-xs">
    <span className={action === "review" ? "text-warn font-medium" : "text-fg font-medium"}>Next: {action}.</span>{" "}
    {NEXT[action]}
  </p>
);

function Attempt({ given, several, children }: { given: CaseVerdict; several: boolean; children: ReactNode }) {
  const { attempt, verdict, counted, reason, score, costUsd, latencyMs, authority } = given;
  const facts = [
    authority === "blocking" ? "could stop the case" : "only recorded",
    given.rubric && `rubric version ${given.rubric.version}`,
    score !== null && `score ${Number(score.toPrecision(4))}`,
    costUsd !== null && formatMoney(costUsd),
    latencyMs !== null && formatDuration(latencyMs),
  ];
  return (
    <div className="space-y-1">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <VerdictBadge verdict={verdict} />
        {several && <span className="text-xs">Attempt {attempt}</span>}
        {several && counted && <Badge tone="accent">Counts</Badge>}
        <span className="text-muted text-xs">
          <Time value={given.at} /> · {facts.filter(Boolean).join(" · ")}
        </span>
      </div>
      {reason && <p className="wrap-anywhere whitespace-pre-wrap">{reason}</p>}
      {children}
    </div>
  );
}
