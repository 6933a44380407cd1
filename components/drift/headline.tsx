"use client";

import { Gauge, Shuffle, Upload } from "lucide-react";
import { AlertList } from "@/components/alerts/alert-list";
import { AuthorityBadge } from "@/components/calibration/authority-badge";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { StatusBadge } from "@/components/ui/status-badge";
import { Term } from "@/components/ui/term";
import { formatCount, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useCan } from "@/lib/queries/me";
import { describeChange } from "@/lib/rules/dashboards/describe-change";
import { verdictCount } from "@/lib/rules/dashboards/verdict-rates";
import { drawStep, importStep } from "@/lib/rules/monitors/finding";
import type { Alert } from "@/lib/schemas/alert";
import type { TaskDetail } from "@/lib/schemas/task";
import type { Look } from "./look";

function sentenceOf({ trend: { gold, traffic }, filters }: Look) {
  if (!traffic.length) {
    return Object.values(filters).some(Boolean)
      ? "It judged no case under these filters. Widen or clear them."
      : "It has judged no case yet. Send its verdicts, or import them.";
  }
  if (gold) return describeChange(gold);
  const fails = traffic.reduce((total, { fail }) => total + fail, 0);
  const cases = traffic.reduce((total, point) => total + verdictCount(point), 0);
  return `It failed ${fails ? formatCount(fails) : "none"} of ${plural(cases, "case")}.`;
}

type Props = { look: Look; evaluator: TaskDetail["evaluators"][number]; alerts: Alert[] };

/** What changed, how sure that is, and what to do about it. */
export function Headline({ look, evaluator, alerts }: Props) {
  const { task, name, trend } = look;
  const { gold } = trend;
  const can = useCan();
  const wantsLabels = !alerts.length && gold && gold.status !== "meets" && trend.traffic.length > 0;
  const draw = gold?.canDraw ? drawStep("Draw a sample", task, evaluator) : importStep(task);
  return (
    <Card flush aria-label={`What changed for ${name}`}>
      <div className="p-4 sm:p-5">
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
          <div className="flex min-w-0 flex-wrap items-center gap-x-2.5 gap-y-1">
            <h2 className="min-w-0 text-base font-semibold wrap-anywhere">{name}</h2>
            {gold && <StatusBadge status={gold.status} />}
            {gold?.possiblyTuned && <Badge tone="warn">Possibly tuned</Badge>}
            <AuthorityBadge judge={evaluator} />
          </div>
          <div className="flex flex-wrap gap-2">
            {wantsLabels && can("samples.draw") && (
              <ButtonLink size="sm" icon={gold.canDraw ? Shuffle : Upload} href={draw.href}>
                {draw.label}
              </ButtonLink>
            )}
            {gold && (
              <ButtonLink size="sm" icon={Gauge} href={taskPath(task, "judges", evaluator.key)}>
                Calibration
              </ButtonLink>
            )}
          </div>
        </div>
        <p className="mt-2 text-lg text-pretty">{sentenceOf(look)}</p>
        {gold?.possiblyTuned && (
          <p className="text-muted mt-0.5">
            It has too few <Term id="fresh">fresh labels</Term>, so these rates include older ones that it may have been
            tuned to.
          </p>
        )}
        {!alerts.length && (
          <p className="text-muted mt-0.5">
            {gold ? gold.explanation : "Only a judge is measured against labels, so it has no error rates."}
          </p>
        )}
      </div>
      {alerts.length > 0 && (
        <div className="border-t">
          <AlertList alerts={alerts} showTask={false} limit={2} />
        </div>
      )}
    </Card>
  );
}
