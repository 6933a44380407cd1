import clsx from "clsx";
import { BellOff, TrendingDown } from "lucide-react";
import { AuthorityBadge } from "@/components/calibration/authority-badge";
import { formatCalibrationAge } from "@/components/calibration/view";
import { RateBar } from "@/components/charts/rate-bar";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { StatusBadge } from "@/components/ui/status-badge";
import type { Column } from "@/components/ui/table";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatAge, formatBar, formatInterval, formatPercent, plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { pairsFigure, RATE_CASES, verdictsFigure } from "@/lib/queries/case-links";
import type { JudgeRow, OverviewRow } from "@/lib/rules/dashboards/overview-rows";
import { dayBefore, RECENT_DAYS } from "@/lib/rules/dashboards/verdict-rates";
import { SmallTrend } from "./small-trend";

const QUIET_LINK = "underline-offset-4 hover:underline";

function Name({ task: { task, simulated }, judge, withTask }: JudgeRow & { withTask: boolean }) {
  return (
    <div className={clsx(!withTask && "sm:pl-3")}>
      <Link className={`mr-1.5 font-medium wrap-anywhere ${QUIET_LINK}`} href={taskPath(task, "judges", judge.key)}>
        {evaluatorName(judge.key)}
      </Link>
      <AuthorityBadge judge={judge} />
      {withTask && (
        <div className="text-muted text-xs wrap-anywhere">
          <Link className={clsx("inline-block py-0.5", QUIET_LINK)} href={taskPath(task)}>
            {task}
          </Link>
          {simulated && " (simulated)"}
        </div>
      )}
    </div>
  );
}

function Status({ judge: { status, alarmStands, classesBelow, muted } }: JudgeRow) {
  return (
    <div className="flex flex-wrap gap-1">
      <StatusBadge status={status} />
      {alarmStands && (
        <Badge tone="bad" icon={TrendingDown}>
          Drifted
        </Badge>
      )}
      {status !== "below" && classesBelow.length > 0 && (
        <Badge tone="bad">{plural(classesBelow.length, "class", "classes")} below</Badge>
      )}
      {muted && <Badge icon={BellOff}>Muted</Badge>}
    </div>
  );
}

function Age({ task: { bars }, judge: { calibrationAgeDays: age } }: JudgeRow) {
  const limit = bars.maxCalibrationAgeDays;
  if (age === null || age <= limit) return formatCalibrationAge(age);
  return (
    <>
      <div className="text-warn font-semibold">{formatCalibrationAge(age)}</div>
      <div className="text-muted text-xs">limit {formatAge(limit)}</div>
    </>
  );
}

function Abstained({ task: { task, bars }, judge: { key, recent, undecidedRate: rate } }: JudgeRow) {
  const cap = bars.maxAbstentionRate;
  if (rate.estimate === null) return <span className="text-muted">{formatPercent(null)}</span>;
  const isOver = rate.lower > cap;
  const { href } = verdictsFigure(task, recent, {
    evaluator: key,
    verdict: "undecided",
    from: dayBefore(new Date(), RECENT_DAYS),
  });
  return (
    <>
      <Link href={href} className={clsx("tabular-nums", QUIET_LINK)}>
        <span className={clsx(isOver && "text-bad font-semibold")}>{formatPercent(rate.estimate, 0, cap)}</span>{" "}
        <span className="text-muted text-xs">{formatInterval(rate, 0, cap)}</span>
      </Link>
      {isOver && (
        <div className="text-muted text-xs">
          in {RECENT_DAYS} days, cap {formatBar(cap)}
        </div>
      )}
    </>
  );
}

const rateColumn = (header: string, rate: "tpr" | "tnr", bar: "minTpr" | "minTnr"): Column<JudgeRow> => ({
  header,
  term: rate,
  sortKey: rate,
  // Where the table is short of room, the line goes under its figures.
  className: "sm:max-[88rem]:*:data-rate-bar:flex-wrap sm:max-[88rem]:*:data-rate-bar:gap-y-0",
  cell: ({ task: { task, bars }, judge }) => (
    <RateBar
      rate={judge[rate]}
      bar={bars[bar]}
      href={pairsFigure(task, judge.counts, { evaluator: judge.key, ...RATE_CASES[rate] }).href}
    />
  ),
});

/** With `withTask` each judge names its task, for an order in which it does not stand under it. */
export function judgeColumns(withTask: boolean): Column<OverviewRow>[] {
  const columns: Column<JudgeRow>[] = [
    {
      header: "Task and judge",
      sortKey: "name",
      className: "w-1/4",
      cell: (row) => <Name {...row} withTask={withTask} />,
    },
    { header: "Status", term: "status", sortKey: "status", wide: true, cell: (row) => <Status {...row} /> },
    rateColumn("Catches failures", "tpr", "minTpr"),
    rateColumn("Passes good work", "tnr", "minTnr"),
    { header: "Calibration age", term: "calibrationAge", sortKey: "age", cell: (row) => <Age {...row} /> },
    {
      header: "Abstained",
      term: "abstained",
      sortKey: "abstained",
      className: "whitespace-nowrap",
      cell: (row) => <Abstained {...row} />,
    },
    {
      header: "Trend",
      className: "sm:max-xl:hidden",
      cell: ({ task: { task }, judge: { key, trend } }) => (
        <SmallTrend points={trend} href={withQuery(taskPath(task, "drift"), { evaluator: key })} />
      ),
    },
  ];
  return columns.map((column) => ({ ...column, cell: ({ task, judge }) => judge && column.cell({ task, judge }) }));
}
