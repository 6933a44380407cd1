import { RateBar } from "@/components/charts/rate-bar";
import { Card } from "@/components/ui/card";
import { StatusBadge } from "@/components/ui/status-badge";
import { Table, type Column } from "@/components/ui/table";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, plural } from "@/lib/common/format";
import { RATE_CASES } from "@/lib/queries/case-links";
import { barOf } from "@/lib/rules/calibration/hits";
import { classStanding } from "@/lib/rules/governance/checks";
import { largestClasses } from "@/lib/rules/largest-classes";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";
import { sum } from "@/lib/stats";
import { casesHref, type Decision } from "./view";

/** Each class of the first judge, with the others' rates in that class beneath its own. */
export function ClassComparison({ motion, graders }: Decision & { graders: JudgeFacts[] }) {
  const { evidence } = motion;
  const isBelow = ({ measure }: JudgeFacts["classes"][number]) => classStanding(evidence, measure).status === "below";
  const below = new Set(graders.flatMap(({ classes }) => classes.filter(isBelow).map((it) => it.class)));
  const { listed, rest } = largestClasses(graders[0]!.classes, {
    sizeOf: ({ measure }) => measure.pairs,
    isInTrouble: (it) => below.has(it.class),
  });
  const names = listed.map((it) => it.class).sort((a, b) => a.localeCompare(b));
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
        {graders.length > 1 ? `${evaluatorName(judge.key)}, ` : ""}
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
      {rest.length > 0 && (
        <p className="text-muted border-t px-4 py-3 sm:px-5">
          And {plural(rest.length, "smaller class", "smaller classes")}, with{" "}
          {plural(
            sum(rest, ({ measure }) => measure.pairs),
            "labelled case",
          )}
          . None of them is below the bar.
        </p>
      )}
    </Card>
  );
}
