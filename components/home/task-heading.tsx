import { CircleAlert, CircleCheck, CircleHelp, CircleX, TriangleAlert } from "lucide-react";
import { ReviewNote } from "@/components/monitor/review-note";
import { NextStepLink } from "@/components/shell/progress-line";
import { Badge, SimulatedBadge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { PositionBadges } from "@/components/ui/position-badge";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { verdictsFigure } from "@/lib/queries/case-links";
import type { ListedTask } from "@/lib/rules/dashboards/overview-rows";
import { dayBefore, verdictCount } from "@/lib/rules/dashboards/verdict-rates";
import { WEEK } from "@/lib/rules/monitors/traffic-findings";

function ExactCheck({ task, check: { key, counts } }: { task: string; check: ListedTask["checks"][number] }) {
  const cases = verdictCount(counts);
  const undecided = counts.abstained + counts.error;
  const filters = {
    evaluator: key,
    from: dayBefore(new Date(), WEEK),
    verdict: counts.fail ? ("fail" as const) : undefined,
  };
  const [Icon, tone] = counts.fail
    ? [CircleX, "text-bad"]
    : cases && !undecided
      ? [CircleCheck, "text-good"]
      : [CircleHelp, ""];
  return (
    <li>
      <Icon aria-hidden className={`mr-1 inline size-3.5 align-[-2px] ${tone}`} />
      <Link
        className={`underline-offset-4 hover:underline ${counts.fail ? "text-bad font-medium" : ""}`}
        href={verdictsFigure(task, counts, filters).href}
      >
        “{evaluatorName(key)}”{" "}
        {cases ? `failed ${formatCount(counts.fail)} of ${plural(cases, "case")}` : "gave no verdict"} in {WEEK} days
        {undecided ? `, and left ${formatCount(undecided)} undecided` : ""}
      </Link>
    </li>
  );
}

/** A task's own row in the table: where it stands, who answers for it, its exact checks and its next step. */
export function TaskHeading({ task: listed }: { task: ListedTask }) {
  const { task, alerts, checks, graders } = listed;
  return (
    <div className="space-y-0.5">
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-1">
        <div className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1">
          <Link
            href={taskPath(task)}
            title={listed.description}
            className="font-semibold wrap-anywhere underline-offset-4 hover:underline"
          >
            {task}
          </Link>
          <PositionBadges positions={listed.positions} />
          {listed.simulated && <SimulatedBadge />}
          {alerts.critical + alerts.warning > 0 && (
            <Link href={taskPath(task, "drift")} className="flex hover:opacity-80">
              <Badge tone={alerts.critical ? "bad" : "warn"} icon={alerts.critical ? CircleAlert : TriangleAlert}>
                {alerts.critical ? "Critical alert" : "Warning"}
              </Badge>
            </Link>
          )}
        </div>
        <NextStepLink task={task} step={listed.progress.next} />
      </div>
      <div className="text-muted flex flex-wrap gap-x-4 gap-y-0.5 text-xs">
        <p>
          {plural(listed.caseCount, "case")}
          {!graders.length && " · No judge yet"} · <ReviewNote health={listed} />
          {!listed.checkedAt && " · Not checked yet"}
        </p>
        {checks.length > 0 && (
          <ul aria-label="Exact checks" className="flex flex-wrap gap-x-4 gap-y-0.5">
            {checks.map((check) => (
              <ExactCheck key={check.key} task={task} check={check} />
            ))}
          </ul>
        )}
      </div>
    </div>
  );
}
