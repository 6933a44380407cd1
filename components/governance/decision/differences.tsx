"use client";

import { CaseRow } from "@/components/cases/case-row";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { QueryView } from "@/components/ui/query-view";
import { Table, type Column } from "@/components/ui/table";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatPercent, plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { NO_FILTERS } from "@/lib/queries/case-filters";
import { useApiQuery } from "@/lib/queries/hooks";
import { useTask } from "@/lib/queries/task";
import { GOLD_CLASS, RATES } from "@/lib/rules/calibration/hits";
import { countOf } from "@/lib/rules/governance/checks";
import type { JudgeFacts, IncumbentFacts } from "@/lib/schemas/motion-evidence";
import type { Decision } from "./view";

const EXAMPLES = 3;
const PEOPLE_SAID = { tpr: "People failed", tnr: "People passed" };

function Examples({ task: name, filter }: { task: string; filter: { evaluator: string; differsFrom: string } }) {
  const task = useTask(name).data;
  const query = useApiQuery("GET /tasks/{task}/cases", { task: name, ...filter, gold: "any", limit: EXAMPLES });
  if (!task || query.data?.cases.length === 0) return null;
  return (
    <div className="border-t print:hidden">
      <h3 className="text-muted px-4 pt-3 text-xs font-medium sm:px-5">The newest that people have labelled</h3>
      <QueryView query={query}>
        {({ cases }) => (
          <ul aria-label="Examples" className="divide-y">
            {cases.map((item) => (
              <CaseRow
                key={item.id}
                {...{ task, item, filters: { ...NO_FILTERS, ...filter } }}
                href={withQuery(taskPath(name, "cases", item.id), filter)}
              />
            ))}
          </ul>
        )}
      </QueryView>
    </div>
  );
}

type DifferencesProps = Decision & { candidate: JudgeFacts; incumbent: IncumbentFacts };

/** Where a candidate and an incumbent part ways, and which of them people sided with. */
export function Differences({ motion: { task }, candidate, incumbent }: DifferencesProps) {
  const { paired, agreement } = incumbent;
  const filter = { evaluator: candidate.key, differsFrom: incumbent.key };
  const list = taskPath(task, "cases");
  const alone = (right: string, wrong: string, gain: number): Column<(typeof RATES)[number]> => ({
    header: <span className="whitespace-normal wrap-anywhere">Only {evaluatorName(right)} was right</span>,
    align: "right",
    cell: (rate) => (
      <Link
        className="link"
        href={withQuery(list, {
          ...{ evaluator: right, differsFrom: wrong },
          ...{ gold: GOLD_CLASS[rate], verdict: GOLD_CLASS[rate] },
        })}
      >
        {formatCount(countOf(paired[rate], gain))}
      </Link>
    ),
  });
  const differ = (
    <>
      They gave different verdicts on{" "}
      <Link className="link" href={withQuery(list, filter)}>
        {formatCount(agreement.differ)}
      </Link>{" "}
      of the latest {plural(agreement.cases, "case")} that both judged
      {agreement.cases > 0 && ` (${formatPercent(agreement.differ / agreement.cases)})`}.
    </>
  );
  return (
    <Card
      flush
      title={`Where ${evaluatorName(candidate.key)} and ${evaluatorName(incumbent.key)} differ`}
      description={differ}
    >
      <Table
        label="The two judges on the same labelled cases"
        rows={RATES}
        rowKey={(rate) => rate}
        columns={[
          { header: "On the same cases", cell: (rate) => `${PEOPLE_SAID[rate]} ${formatCount(countOf(paired[rate]))}` },
          alone(candidate.key, incumbent.key, 1),
          alone(incumbent.key, candidate.key, -1),
        ]}
      />
      <Examples task={task} filter={filter} />
    </Card>
  );
}
