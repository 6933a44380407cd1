import { CircleAlert, CircleCheck, CircleX, TrendingDown, TriangleAlert } from "lucide-react";
import Link from "next/link";
import { AuthorityBadge } from "@/components/calibration/authority-badge";
import { formatCalibrationAge } from "@/components/calibration/view";
import { RateBar } from "@/components/charts/rate-bar";
import { Badge, SimulatedBadge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { StatusBadge } from "@/components/ui/status-badge";
import { Table, type Column } from "@/components/ui/table";
import { formatAge, formatBar, formatCount, formatRate, plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { pairsFigure, RATE_CASES, verdictsFigure } from "@/lib/queries/case-links";
import { dayBefore, RECENT_DAYS, verdictCount } from "@/lib/rules/dashboards/verdict-rates";
import { WEEK } from "@/lib/rules/monitors/traffic-findings";
import type { TaskHealth } from "@/lib/schemas/dashboard";
import { ReviewNote } from "./review-note";

type Judge = TaskHealth["graders"][number];

const QUIET_LINK = "underline-offset-4 hover:underline";

function judgeColumns({ task, bars }: TaskHealth): Column<Judge>[] {
  const rate = (header: string, name: "tpr" | "tnr", bar: number): Column<Judge> => ({
    header,
    className: "w-1/5",
    cell: (it) => (
      <RateBar
        rate={it[name]}
        bar={bar}
        href={pairsFigure(task, it.counts, { evaluator: it.key, ...RATE_CASES[name] }).href}
      />
    ),
  });
  return [
    {
      header: "Grader",
      className: "w-1/4 min-w-56",
      cell: (it) => (
        <>
          <Link
            className={`font-medium wrap-anywhere ${QUIET_LINK}`}
            href={withQuery(taskPath(task, "drift"), { evaluator: it.key })}
          >
            {it.key}
          </Link>
          <div className="mt-1 flex flex-wrap gap-1">
            <StatusBadge status={it.status} />
            {it.alarmStands && (
              <Badge tone="bad" icon={TrendingDown}>
                Drifted
              </Badge>
            )}
            <AuthorityBadge judge={it} />
          </div>
        </>
      ),
    },
    rate("Catches failures", "tpr", bars.minTpr),
    rate("Passes good work", "tnr", bars.minTnr),
    {
      header: "Calibration age",
      className: "whitespace-nowrap",
      cell: ({ calibrationAgeDays: age }) => (
        <>
          <div className={(age ?? 0) > bars.maxCalibrationAgeDays ? "text-warn font-semibold" : undefined}>
            {formatCalibrationAge(age)}
          </div>
          <div className="text-muted text-xs">limit {formatAge(bars.maxCalibrationAgeDays)}</div>
        </>
      ),
    },
    {
      header: "Abstains or errs",
      className: "whitespace-nowrap",
      cell: ({ key, recent, undecidedRate }) => (
        <>
          <Link
            className={`${QUIET_LINK} ${undecidedRate.lower > bars.maxAbstentionRate ? "text-bad font-semibold" : ""}`}
            href={
              verdictsFigure(task, recent, {
                evaluator: key,
                verdict: "undecided",
                from: dayBefore(new Date(), RECENT_DAYS),
              }).href
            }
          >
            {formatRate(undecidedRate)}
          </Link>
          <div className="text-muted text-xs">
            cap {formatBar(bars.maxAbstentionRate)}, {RECENT_DAYS} days
          </div>
        </>
      ),
    },
  ];
}

function ExactCheck({ task, check: { key, counts } }: { task: string; check: TaskHealth["checks"][number] }) {
  const cases = verdictCount(counts);
  const undecided = counts.abstained + counts.error;
  const from = dayBefore(new Date(), WEEK);
  return (
    <li className="flex flex-wrap items-center gap-x-2.5 gap-y-1 px-4 py-2.5 sm:px-5">
      <Link
        className={`font-medium wrap-anywhere ${QUIET_LINK}`}
        href={withQuery(taskPath(task, "drift"), { evaluator: key })}
      >
        {key}
      </Link>
      {counts.fail > 0 && (
        <Badge tone="bad" icon={CircleX}>
          Failing
        </Badge>
      )}
      {cases > 0 && counts.pass === cases && (
        <Badge tone="good" icon={CircleCheck}>
          Passing
        </Badge>
      )}
      <Link
        className={`text-muted ${QUIET_LINK}`}
        href={verdictsFigure(task, counts, { evaluator: key, from, verdict: counts.fail ? "fail" : undefined }).href}
      >
        {cases ? `This exact check failed ${formatCount(counts.fail)} of ${plural(cases, "case")}` : "No verdict"} in
        the last {WEEK} days{undecided ? `, and left ${formatCount(undecided)} undecided` : ""}.
      </Link>
    </li>
  );
}

export function TaskHealthCard({ health }: { health: TaskHealth }) {
  const { task, simulated, alerts, graders, checks } = health;
  return (
    <Card
      flush
      aria-label={task}
      title={
        <>
          <Link href={taskPath(task, "drift")} className={`mr-2 ${QUIET_LINK}`}>
            {task}
          </Link>
          {simulated && <SimulatedBadge />}
        </>
      }
      description={<ReviewNote health={health} />}
      actions={
        <>
          {alerts.critical > 0 && (
            <Badge tone="bad" icon={CircleAlert}>
              {plural(alerts.critical, "critical alert")}
            </Badge>
          )}
          {alerts.warning > 0 && (
            <Badge tone="warn" icon={TriangleAlert}>
              {plural(alerts.warning, "warning")}
            </Badge>
          )}
          {alerts.critical + alerts.warning === 0 && (
            <Badge>{health.checkedAt ? "No open alert" : "Not checked yet"}</Badge>
          )}
        </>
      }
    >
      <Table
        label={`Graders of ${task}`}
        columns={judgeColumns(health)}
        rows={graders}
        rowKey={({ key }) => key}
        empty={<p className="text-muted px-4 py-3 sm:px-5">It has no grader to watch.</p>}
      />
      {checks.length > 0 && (
        <ul aria-label="Exact checks" className="divide-y border-t">
          {checks.map((check) => (
            <ExactCheck key={check.key} task={task} check={check} />
          ))}
        </ul>
      )}
    </Card>
  );
}
