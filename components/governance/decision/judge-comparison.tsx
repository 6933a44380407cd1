import { RateBar } from "@/components/charts/rate-bar";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { StatusBadge } from "@/components/ui/status-badge";
import { Term } from "@/components/ui/term";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatBar, formatCount, formatDay, formatMoney, formatRate, NO_DATA } from "@/lib/common/format";
import { RATE_CASES } from "@/lib/queries/case-links";
import { standingOf } from "@/lib/rules/governance/checks";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";
import { casesHref, type Decision } from "./view";

export type Entrant = { judge: JudgeFacts; role: string };

/** That of the weaker rate, rounded down so that it never seems to reach a mark that it misses. */
function eValueOf({ logE }: JudgeFacts["overall"]) {
  const value = Math.exp(Math.min(logE.tpr, logE.tnr));
  return value >= 1e6 ? "Over 1,000,000" : value < 1 ? "Under 1" : formatCount(Math.floor(value));
}

function Side({ motion, judge, role }: Decision & Entrant) {
  const { overall, traffic } = judge;
  const { policy } = motion.evidence.basis;
  const { status, explanation } = standingOf(motion.evidence, judge);
  const labelled = (
    <Link className="link" href={casesHref(motion, judge, overall.counts)}>
      {formatCount(overall.pairs)}
    </Link>
  );
  return (
    <div
      role="group"
      aria-label={`${role}: ${evaluatorName(judge.key)}`}
      className="min-w-0 space-y-3 rounded-lg border p-4"
    >
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="text-base font-semibold wrap-anywhere">{evaluatorName(judge.key)}</h3>
        <Badge>{role}</Badge>
        <StatusBadge status={status} />
      </div>
      <div className="grid grid-cols-[repeat(auto-fit,minmax(min(14rem,100%),1fr))] gap-x-8 gap-y-3">
        <RateBar
          label="Catches failures"
          rate={overall.tpr}
          bar={policy.minTpr}
          href={casesHref(motion, judge, overall.counts, RATE_CASES.tpr)}
        />
        <RateBar
          label="Passes good work"
          rate={overall.tnr}
          bar={policy.minTnr}
          href={casesHref(motion, judge, overall.counts, RATE_CASES.tnr)}
        />
      </div>
      <DescriptionList
        items={[
          {
            term: "No verdict",
            value: `${formatRate(overall.undecidedRate, 0, policy.maxAbstentionRate)}, cap ${formatBar(policy.maxAbstentionRate)}`,
          },
          { term: "Labelled cases", value: labelled },
          { term: "Calibrated on", value: overall.asOf === null ? null : formatDay(overall.asOf) },
          { term: <Term id="eValue" />, value: eValueOf(overall) },
          { term: "Cost per 1,000", value: traffic.costUsd === null ? NO_DATA : formatMoney(traffic.costUsd * 1000) },
        ]}
      />
      {status !== "meets" && <p className="text-muted text-xs">{explanation}</p>}
    </div>
  );
}

function lead([first, ...others]: JudgeFacts[]) {
  const of100 = (share: number | null) => Math.round((share ?? 0) * 100);
  const [{ key, overall }, rivals] = [first!, others.filter((it) => it.overall.tpr.estimate !== null)];
  if (overall.tpr.estimate === null || overall.tnr.estimate === null) return "";
  const against = rivals.map((it) => ` and ${evaluatorName(it.key)} about ${of100(it.overall.tpr.estimate)}`).join("");
  return `Of 100 bad outputs, ${evaluatorName(key)} catches about ${of100(overall.tpr.estimate)}${against}. Of 100 good ones, ${evaluatorName(key)} wrongly fails about ${100 - of100(overall.tnr.estimate)}.`;
}

/** Judges side by side, each as people's labels showed it when the evidence was frozen. */
export function JudgeComparison({ title, entrants, ...decision }: Decision & { title: string; entrants: Entrant[] }) {
  if (!entrants.length) return null;
  return (
    <Card title={title} className="break-inside-avoid">
      <p className="mb-4 text-base wrap-anywhere empty:hidden">{lead(entrants.map(({ judge }) => judge))}</p>
      <div className="grid grid-cols-[repeat(auto-fit,minmax(min(16rem,100%),1fr))] gap-3">
        {entrants.map((entrant) => (
          <Side key={entrant.judge.key} {...decision} {...entrant} />
        ))}
      </div>
      <p className="text-muted mt-3 text-xs">
        The dot is the best estimate, the band is where the true rate very likely lies, and the tick is the bar. Each
        judge is measured on the labels since it last drifted, if it has.
      </p>
    </Card>
  );
}
