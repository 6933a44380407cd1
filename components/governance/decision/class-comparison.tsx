import { RateBar } from "@/components/charts/rate-bar";
import { Card } from "@/components/ui/card";
import { StatusBadge } from "@/components/ui/status-badge";
import { Table, type Column } from "@/components/ui/table";
import { formatCount } from "@/lib/common/format";
import { RATE_CASES } from "@/lib/queries/case-links";
import { barOf } from "@/lib/rules/calibration/hits";
import { classStanding } from "@/lib/rules/governance/checks";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";
import { casesHref, type Decision } from "./view";

/** Each class of the first grader, with the others' rates in that class beneath its own. */
export function ClassComparison({ motion, short, graders }: Decision & { graders: JudgeFacts[] }) {
  const { evidence } = motion;
  const names = graders[0]!.classes.map((it) => it.class).sort((a, b) => a.localeCompare(b));
  const rows = names.flatMap((name) =>
    graders.flatMap((judge) => judge.classes.filter((it) => it.class === name).map((it) => ({ ...it, judge }))),
  );
  if (!rows.length) return null;
  type Row = (typeof rows)[number];
  const rateColumn = (header: string, rate: "tpr" | "tnr"): Column<Row> => ({
    header,
    className: "w-1/3",
    cell: ({ judge, class: name, measure }) => (
      <RateBar
        rate={measure[rate]}
        bar={barOf(evidence.basis.policy, rate)}
        href={casesHref(motion, judge, measure.counts, { class: name, ...RATE_CASES[rate] })}
      />
    ),
  });
  const identity = ({ judge, class: name, measure }: Row) => (
    <>
      <div className="flex flex-wrap items-center gap-x-2">
        <span className="font-medium wrap-anywhere">{name}</span>
        <StatusBadge status={classStanding(evidence, measure).status} />
      </div>
      <div className="text-muted text-xs wrap-anywhere">
        {graders.length > 1 ? `${short(judge.key)}, ` : ""}
        {formatCount(measure.pairs)} labelled
      </div>
    </>
  );
  return (
    <Card flush title="By class" description="A judge can look good overall and fail one kind of case.">
      <Table
        label="By class"
        rows={rows}
        rowKey={(_, index) => index}
        columns={[
          { header: "Class", className: "min-w-44", cell: identity },
          rateColumn("Catches failures", "tpr"),
          rateColumn("Passes good work", "tnr"),
        ]}
      />
    </Card>
  );
}
