"use client";

import clsx from "clsx";
import { Card } from "@/components/ui/card";
import { Field, Select } from "@/components/ui/field";
import { QueryView } from "@/components/ui/query-view";
import { Stat, StatRow } from "@/components/ui/stat";
import { TONE_TEXT } from "@/components/ui/tone";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatPercent, plural } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import { useUrlFilters } from "@/lib/queries/url";
import { comparisonSentence, decisionSentence, worstFirst } from "@/lib/rules/release/wording";
import type { ReleaseCheck, ReleaseReport, SuiteList } from "@/lib/schemas/suite";
import { sum } from "@/lib/stats/interval";
import { CheckFails } from "./check-fails";
import { DecisionBadge, DECISIONS } from "./decision-badge";
import { Levels } from "./ladder-card";
import { ScenarioTable } from "./scenario-table";

function Decision({ report, before }: { report: ReleaseReport; before?: ReleaseReport }) {
  const { suite, worker, decision, checks, scenarios, k } = report;
  const { icon: Icon, tone } = DECISIONS[decision];
  const causes = checks.filter(({ ok, status }) => !ok && status === decision).map(({ name }) => evaluatorName(name));
  const trials = sum(scenarios, (it) => it.passes + it.fails + it.undecided + it.missing);
  const chance = (field: "passAtK" | "passHatK", words: string) => ({
    value: formatPercent(report[field]),
    hint: before?.[field] == null ? words : `${words}; was ${formatPercent(before[field])}`,
  });
  return (
    <Card aria-label="Decision" className="space-y-4">
      <div className="flex gap-2.5">
        <Icon aria-hidden className={clsx("mt-0.5 size-5 shrink-0", TONE_TEXT[tone])} />
        <div className="min-w-0 wrap-anywhere">
          <h2 className="text-lg font-semibold tracking-tight">{decisionSentence(worker, decision, suite)}.</h2>
          <p className="text-muted">{comparisonSentence(report)}</p>
          {causes.length > 0 && <p className="text-muted">Not met: {causes.join("; ")}.</p>}
        </div>
      </div>
      <StatRow>
        <Stat
          label="Trials passed"
          value={`${formatCount(sum(scenarios, (it) => it.passes))} of ${formatCount(trials)}`}
          hint={`in ${plural(scenarios.length, "scenario")}`}
        />
        <Stat label={k > 1 ? `All ${k} tries pass` : "One try passes"} {...chance("passHatK", `pass^${k}`)} />
        {k > 1 && <Stat label={`Any of ${k} tries passes`} {...chance("passAtK", `pass@${k}`)} />}
      </StatRow>
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
        <Levels covered={report.levels} />
        <p className="text-muted text-xs">These figures describe the suite’s trials, which are no sample of traffic.</p>
      </div>
    </Card>
  );
}

function Checks({ checks }: { checks: ReleaseCheck[] }) {
  return (
    <Card flush title="Checks" description="The release takes the worst of these.">
      <ul aria-label="Checks" className="divide-y">
        {worstFirst(checks).map(({ name, status, message, blindSpot }) => (
          <li key={name} className="grid gap-x-6 gap-y-1 px-4 py-3 wrap-anywhere sm:px-5 md:grid-cols-[2fr_3fr]">
            <div className="flex items-start justify-between gap-3 md:flex-row-reverse md:justify-end">
              <span className="font-medium">{evaluatorName(name)}</span>
              <span className="flex shrink-0 md:w-24">
                <DecisionBadge decision={status} />
              </span>
            </div>
            <div>
              {message}
              {status === "pass" && <p className="text-muted text-xs">This leaves open {blindSpot}.</p>}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

type Props = { task: string; suite: SuiteList["suites"][number]; worker: string };

/** One worker's run of a suite, beside that of another. */
export function ReleaseReportView({ task, suite, worker }: Props) {
  const [{ against }, setFilters] = useUrlFilters(["worker", "against"]);
  const query = useApiQuery(
    "GET /tasks/{task}/suites/{name}/result",
    { task, name: suite.name, worker, against },
    { refetchInterval: 15_000 },
  );
  const other = query.data?.previous?.worker;
  const earlier = useApiQuery(
    "GET /tasks/{task}/suites/{name}/result",
    other ? { task, name: suite.name, worker: other } : null,
  ).data;
  const before = earlier?.worker === other ? earlier : undefined;
  const workers = [...new Set([...suite.workers, worker])];
  return (
    <>
      {workers.length > 1 && (
        <div className="grid max-w-lg grid-cols-2 gap-3 print:hidden">
          <Field label="Worker">
            <Select
              options={workers}
              value={worker}
              onChange={({ target }) => setFilters({ worker: target.value, against: null })}
            />
          </Field>
          <Field label="Against">
            <Select
              options={[{ value: "", label: "The one before it" }, ...workers.filter((it) => it !== worker)]}
              value={against ?? ""}
              onChange={({ target }) => setFilters({ against: target.value })}
            />
          </Field>
        </div>
      )}
      <QueryView query={query}>
        {(report) => (
          <>
            <Decision report={report} before={before} />
            <CheckFails key={worker} report={report} />
            <ScenarioTable report={report} before={before} />
            <Checks checks={report.checks} />
          </>
        )}
      </QueryView>
    </>
  );
}
