import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { groupBy } from "@/lib/collections";
import { formatDuration, formatMoney } from "@/lib/format";
import type { CaseVerdict } from "@/lib/schemas/case";

/** Every attempt of every evaluator, with the authority that it had at the time. */
export function VerdictsPanel({ verdicts }: { verdicts: CaseVerdict[] }) {
  if (!verdicts.length) return <Card title="Evaluators" description="No evaluator has judged this case." />;
  return (
    <Card title="Evaluators" flush>
      <div className="divide-y">
        {[...groupBy(verdicts, (it) => it.evaluator)].map(([key, attempts]) => (
          <div key={key} className="space-y-2 px-4 py-3 sm:px-5">
            <h3 className="font-medium wrap-anywhere">{key}</h3>
            {attempts.map((attempt) => (
              <Attempt key={attempt.attempt} given={attempt} several={attempts.length > 1} />
            ))}
          </div>
        ))}
      </div>
    </Card>
  );
}

function Attempt({ given, several }: { given: CaseVerdict; several: boolean }) {
  const { attempt, verdict, counted, reason, score, costUsd, latencyMs, authority, nextAction } = given;
  const facts = [
    authority,
    score !== null && `score ${Number(score.toPrecision(4))}`,
    costUsd !== null && formatMoney(costUsd),
    latencyMs !== null && formatDuration(latencyMs),
    `next: ${nextAction}`,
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
    </div>
  );
}
