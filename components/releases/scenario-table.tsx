import clsx from "clsx";
import { Check, Minus, X } from "lucide-react";
import { LongTable } from "@/components/ui/long-table";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import type { Column } from "@/components/ui/table";
import { formatPercent } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { trialWords, worstFirst } from "@/lib/rules/release/wording";
import type { ReleaseReport, ScenarioResult } from "@/lib/schemas/suite";
import { DecisionBadge } from "./decision-badge";

/** With more trials than this, they are given in words. */
const MOST_MARKS = 12;

const MARKS = [
  { count: "passes", icon: Check, look: "bg-good-soft text-good border-good/20" },
  { count: "fails", icon: X, look: "bg-bad text-on-accent border-transparent" },
  { count: "undecided", icon: Minus, look: "bg-warn-soft text-warn border-warn/20" },
  { count: "missing", icon: null, look: "border-line-strong border-dashed" },
] as const;

function Trials({ scenario }: { scenario?: ScenarioResult }) {
  if (!scenario) return null;
  const words = trialWords(scenario);
  const marks = MARKS.flatMap((mark) => Array.from({ length: scenario[mark.count] }, () => mark));
  if (marks.length > MOST_MARKS) return <span className="whitespace-nowrap">{words}</span>;
  return (
    <div role="img" aria-label={words} title={words} className="flex gap-0.5">
      {marks.map(({ icon: Icon, look }, at) => (
        <span key={at} className={clsx("grid size-4.5 shrink-0 place-items-center rounded border", look)}>
          {Icon && <Icon aria-hidden className="size-3" strokeWidth={3} />}
        </span>
      ))}
    </div>
  );
}

function Name({ task, scenario }: { task: string; scenario: ScenarioResult }) {
  const { id, irreversible, regression, level, failedCases, undecidedCases } = scenario;
  const traits = [irreversible && "cannot be undone", regression && "regression", level].filter(Boolean);
  return (
    <>
      <div className="font-medium">{id}</div>
      <div className="text-muted text-xs">
        {traits.join(" · ")}
        {Object.entries({ Failed: failedCases, Undecided: undecidedCases }).map(
          ([word, cases]) =>
            cases.length > 0 && (
              <div key={word} className="flex flex-wrap items-center gap-x-2">
                {word}:
                {cases.map((it) => (
                  <Link key={it} className="link py-0.75" href={taskPath(task, "cases", it)}>
                    {it}
                  </Link>
                ))}
              </div>
            ),
        )}
      </div>
    </>
  );
}

export function ScenarioTable({ report, before }: { report: ReleaseReport; before?: ReleaseReport }) {
  const { task, worker, scenarios, previous } = report;
  const earlier = new Map(before?.scenarios.map((it) => [it.id, it]));
  const [fixed, broke] = [new Set(previous?.fixed), new Set(previous?.broke)];
  const compared: Column<ScenarioResult>[] = [
    { header: before?.worker, cell: ({ id }) => <Trials scenario={earlier.get(id)} /> },
    {
      header: "Change",
      cell: ({ id }) =>
        broke.has(id) ? <Badge tone="bad">Broke</Badge> : fixed.has(id) && <Badge tone="good">Fixed</Badge>,
    },
  ];
  const columns: Column<ScenarioResult>[] = [
    {
      header: "Scenario",
      className: "min-w-36 wrap-anywhere md:w-1/3",
      cell: (it) => <Name task={task} scenario={it} />,
    },
    { header: "Result", cell: ({ status }) => <DecisionBadge decision={status} /> },
    { header: worker, cell: (it) => <Trials scenario={it} /> },
    ...(before ? compared : []),
    { header: "Every try passes", align: "right", cell: ({ passHatK }) => formatPercent(passHatK) },
    { header: "Any try passes", align: "right", cell: ({ passAtK }) => formatPercent(passAtK) },
  ];
  return (
    <Card
      flush
      title="Scenarios"
      description="One failed trial of a regression, or of an action that cannot be undone, fails the release. The rest count toward each evaluator’s floor."
    >
      <LongTable label="Scenarios" columns={columns} rows={worstFirst(scenarios)} rowKey={({ id }) => id} />
    </Card>
  );
}
