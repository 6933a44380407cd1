"use client";

import { RateBar } from "@/components/charts/rate-bar";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { QueryView } from "@/components/ui/query-view";
import { Table } from "@/components/ui/table";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatRate } from "@/lib/common/format";
import { pairsFigure, RATE_CASES } from "@/lib/queries/case-links";
import { useApiQuery } from "@/lib/queries/hooks";
import type { CriteriaCalibration as Report, Rubric } from "@/lib/schemas/rubric";
import type { TaskDetail } from "@/lib/schemas/task";

type Judge = Report["graders"][number];

function weakest({ criteria }: Judge, bar: number) {
  const [worst] = criteria
    .filter(({ tpr }) => tpr.estimate !== null)
    .toSorted((a, b) => a.tpr.estimate! - b.tpr.estimate!);
  if (!worst) return "People have failed no criterion yet.";
  return `It is weakest on “${worst.id}”, where it catches ${formatRate(worst.tpr, 0, bar)} of failures.`;
}

function JudgeTable({ task, judge }: { task: TaskDetail; judge: Judge }) {
  const { minTpr, minTnr } = task.policy;
  const href = ({ id, counts }: Judge["criteria"][number], rate: keyof typeof RATE_CASES) =>
    pairsFigure(task.task, counts, { evaluator: judge.evaluator, criterion: id, ...RATE_CASES[rate] }).href;
  return (
    <Card flush title={`${evaluatorName(judge.evaluator)}, by criterion`} description={weakest(judge, minTpr)}>
      <Table
        label={`Calibration of ${evaluatorName(judge.evaluator)} by criterion`}
        rows={judge.criteria}
        rowKey={({ id }) => id}
        columns={[
          { header: "Criterion", className: "font-medium", cell: ({ id }) => id },
          {
            header: "Catches failures (TPR)",
            term: "tpr",
            className: "w-2/5",
            cell: (row) => <RateBar rate={row.tpr} bar={minTpr} href={href(row, "tpr")} />,
          },
          {
            header: "Passes good work (TNR)",
            term: "tnr",
            className: "w-2/5",
            cell: (row) => <RateBar rate={row.tnr} bar={minTnr} href={href(row, "tnr")} />,
          },
          { header: "Labelled", align: "right", cell: ({ pairs }) => formatCount(pairs) },
        ]}
      />
    </Card>
  );
}

/** Each judge of a rubric against what people said of each criterion. */
export function CriteriaCalibration({ task, rubric }: { task: TaskDetail; rubric: Rubric }) {
  const query = useApiQuery("GET /tasks/{task}/rubrics/{ref}/calibration", { task: task.task, ref: rubric.ref });
  return (
    <QueryView query={query}>
      {({ graders }) => {
        const measured = graders.filter(({ criteria }) => criteria.some(({ pairs }) => pairs));
        if (measured.length) return measured.map((it) => <JudgeTable key={it.evaluator} task={task} judge={it} />);
        return (
          <Card>
            <EmptyState title="No calibration by criterion yet">
              {rubric.labelCriteria
                ? "It needs labelled samples, and a judge that gives a result for each criterion of this rubric."
                : "Edit the rubric to ask reviewers about each criterion, and this shows where a judge is weak."}
            </EmptyState>
          </Card>
        );
      }}
    </QueryView>
  );
}
