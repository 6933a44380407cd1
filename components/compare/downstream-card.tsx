import { RateBar } from "@/components/charts/rate-bar";
import { Card } from "@/components/ui/card";
import { Table, type Column } from "@/components/ui/table";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import { casesLink } from "@/lib/queries/case-links";
import type { ComparedSide } from "@/lib/schemas/comparison";
import type { CompareView } from "./view";

type Row = ComparedSide["downstream"][number] & { judge: string };

function reading({ passed, failed }: Row) {
  if (!passed.cases && !failed.cases) return "No case that it decided has a result yet.";
  if (!passed.cases || !failed.cases) return `No case that it ${passed.cases ? "failed" : "passed"} has a result.`;
  if (failed.badRate.lower > passed.badRate.upper) return "Its failures turn out badly more often.";
  if (failed.badRate.upper < passed.badRate.lower) return "Backwards: its passes turn out worse.";
  return "Not shown to predict it.";
}

/** How well each side's verdicts foretold what really happened. */
export function DownstreamCard({ view }: { view: CompareView }) {
  const rows = view.comparison.sides.flatMap(({ key, downstream }) => downstream.map((it) => ({ ...it, judge: key })));
  if (!rows.length) return null;
  const after = (said: "passed" | "failed"): Column<Row> => ({
    header: `Turned out badly, of those it ${said}`,
    className: "w-1/4",
    cell: (row) => {
      const filter = {
        ...view.filters,
        ...row.among,
        evaluator: row.judge,
        verdict: said === "passed" ? "pass" : "fail",
        alsoJudgedBy: row.evaluator,
        alsoVerdict: "decided",
      };
      return (
        <>
          <RateBar rate={row[said].badRate} href={casesLink(view.task.task, filter, row[said].cases)} />
          <div className="text-muted text-xs">of {plural(row[said].cases, "case")}</div>
        </>
      );
    },
  });
  return (
    <Card
      flush
      title="Does it predict the outcome?"
      description="Only cases with a downstream result count, among the latest 5,000 up to the last result."
    >
      <Table<Row>
        label="Downstream results"
        rows={rows}
        rowKey={(_, at) => at}
        columns={[
          {
            header: "Evaluator",
            className: "min-w-36",
            cell: ({ judge, evaluator }) => (
              <>
                <div className="font-medium">{evaluatorName(judge)}</div>
                <div className="text-muted text-xs wrap-anywhere">against {evaluatorName(evaluator)}</div>
              </>
            ),
          },
          { header: "Reading", className: "min-w-40", cell: reading },
          after("passed"),
          after("failed"),
        ]}
      />
    </Card>
  );
}
