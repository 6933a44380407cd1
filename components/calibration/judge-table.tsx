import clsx from "clsx";
import { TriangleAlert } from "lucide-react";
import { floorFor, RATE_COLUMN, RateBar } from "@/components/charts/rate-bar";
import { Link } from "@/components/ui/link";
import { StatusBadge } from "@/components/ui/status-badge";
import { Table, type Column } from "@/components/ui/table";
import { formatMoney, formatPercent, humanize, plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { RATE_CASES } from "@/lib/queries/case-links";
import { barOf, RATE_NAMES, RATES } from "@/lib/rules/calibration/hits";
import type { Lead, RankedJudge } from "@/lib/schemas/ranking";
import { AuthorityBadge } from "./authority-badge";
import { abstainsTooOften, concernsOf } from "./concerns";
import { formatCalibrationAge, judgeHref, pairsOf, type View } from "./view";

/** `place` counts from 1 within the property, which has `rivals` other judges. */
export type JudgeRow = RankedJudge & { view: View; place: number; rivals: number; leader: string };

const AGAINST_LEADER: Record<Lead["result"], string> = {
  real: "Behind",
  "not-shown": "Could be as good",
  "trade-off": "A trade-off",
  reversed: "Ahead on a rate",
  untested: "Too few labels",
};

/** A small laptop has no room for such a column. A judge's own page has the figure. */
const WHEN_WIDE = "whitespace-nowrap sm:pl-0 sm:max-xl:hidden";

function Name({ row: { view, place, rivals }, showProperty }: { row: JudgeRow; showProperty: boolean }) {
  const { judge } = view;
  const concerns = concernsOf(view).join(" ");
  return (
    <div className="flex items-center gap-x-1.5 max-sm:flex-wrap">
      <span className="text-muted w-4 shrink-0 text-xs tabular-nums">{rivals > 0 && place}</span>
      {showProperty && <span className="text-muted truncate sm:max-w-28">{humanize(judge.property)}</span>}
      <Link
        href={judgeHref(view)}
        aria-label={`Details of ${judge.version}`}
        title={judge.version}
        className={clsx("link truncate", place === 1 && rivals > 0 ? "font-semibold" : "font-medium", "sm:max-w-36")}
      >
        {judge.version}
      </Link>
      <AuthorityBadge judge={judge} />
      {concerns && (
        <span role="img" aria-label={concerns} title={concerns}>
          <TriangleAlert aria-hidden className="text-warn size-3.5" />
        </span>
      )}
    </div>
  );
}

function AgainstLeader({ key, lead, leader, rivals, view: { task, filters, judge } }: JudgeRow) {
  if (!lead) return rivals > 0 && judge.status !== "uncalibrated" && <span className="font-medium">Leads</span>;
  return (
    <Link
      href={withQuery(taskPath(task, "compare"), { class: filters.class, a: leader, b: key })}
      title={`On ${plural(lead.cases, "fresh label")} that both judged`}
      className={clsx("underline-offset-4 hover:underline", ["real", "untested"].includes(lead.result) && "text-muted")}
    >
      {AGAINST_LEADER[lead.result]}
    </Link>
  );
}

/** Every judge in one row, with both its rates drawn to one scale. */
export function JudgeTable({ rows }: { rows: JudgeRow[] }) {
  const { bars } = rows[0]!.view;
  const showProperty = new Set(rows.map(({ view }) => view.judge.property)).size > 1;
  const floor = floorFor(
    RATES.flatMap((rate) => [barOf(bars, rate), ...rows.map(({ view }) => view.judge[rate].estimate)]),
  );
  const columns: (Column<JudgeRow> | false)[] = [
    { header: "Judge", cell: (row) => <Name row={row} showProperty={showProperty} /> },
    { header: "Status", term: "status", cell: ({ view }) => <StatusBadge status={view.judge.status} /> },
    ...RATES.map((rate): Column<JudgeRow> => ({
      header: RATE_NAMES[rate],
      term: rate,
      className: RATE_COLUMN,
      cell: ({ view }) => (
        <RateBar
          rate={view.judge[rate]}
          bar={barOf(bars, rate)}
          floor={floor}
          href={pairsOf(view, RATE_CASES[rate]).href}
        />
      ),
    })),
    !showProperty && {
      header: "Abstains",
      term: "abstained",
      align: "right",
      className: WHEN_WIDE,
      cell: ({ view }) => (
        <Link
          href={pairsOf(view, { verdict: "abstained" }).href}
          className={clsx("underline-offset-4 hover:underline", abstainsTooOften(view) && "text-bad font-medium")}
        >
          {formatPercent(view.judge.abstentionRate.estimate, 0, bars.maxAbstentionRate)}
        </Link>
      ),
    },
    !showProperty && {
      header: "Age",
      term: "calibrationAge",
      align: "right",
      className: WHEN_WIDE,
      cell: ({ view }) => formatCalibrationAge(view.judge.calibrationAgeDays),
    },
    rows.some((row) => row.costPerVerdictUsd !== null) && {
      header: "Cost",
      align: "right",
      className: "whitespace-nowrap sm:pl-0",
      cell: ({ costPerVerdictUsd }) => formatMoney(costPerVerdictUsd),
    },
    rows.some(({ rivals }) => rivals > 0) && {
      header: "Against the leader",
      className: "whitespace-nowrap",
      cell: AgainstLeader,
    },
  ];
  return (
    <>
      <Table
        dense
        label="Judges"
        rows={rows}
        rowKey={({ key }) => key}
        columns={columns.filter((it) => it !== false)}
      />
      <p className="text-muted border-t px-4 py-2 text-xs sm:px-5">
        Ranked by status, then by the weaker rate. Each line runs from {formatPercent(floor)} to 100%, with a tick at
        the bar and a band for the 95% interval. Abstentions are among labelled cases, and cost is for one verdict.
        “Behind” is tested case by case on fresh labels, allowing for one of many coming first by luck.
      </p>
    </>
  );
}
