"use client";

import { Gavel, Users } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Stat, StatRow } from "@/components/ui/stat";
import { LongTable } from "@/components/ui/long-table";
import { Table, type Column } from "@/components/ui/table";
import { Term } from "@/components/ui/term";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatPercent, plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { casesLink } from "@/lib/queries/case-links";
import { useCan } from "@/lib/queries/me";
import { otherClassesName } from "@/lib/rules/largest-classes";
import type { Agreement } from "@/lib/schemas/agreement";
import type { TaskDetail } from "@/lib/schemas/task";
import { AltTestCard } from "./alt-test-card";
import { MajorityDialog } from "./majority-dialog";
import { ReviewerTable } from "./reviewer-table";
import { UnconfirmedFails } from "./unconfirmed-fails";

/** `classes` is set on the row that stands for several. */
type ClassRow = Agreement["classes"][number] & { classes?: number };

const coefficient = (value: number | null) => value?.toFixed(2) ?? <span className="text-muted">cannot tell</span>;

type Match = { name: string; cases: number; agreement: number | null; kappa: number | null };
const matchColumns = (who: string): Column<Match>[] => [
  { header: who, cell: ({ name }) => name, className: "wrap-anywhere min-w-32" },
  { header: "Cases", align: "right", cell: ({ cases }) => formatCount(cases) },
  { header: "Same answer", align: "right", cell: ({ agreement }) => formatPercent(agreement) },
  { header: "Kappa", term: "agreement", align: "right", cell: ({ kappa }) => coefficient(kappa) },
];

export function AgreementReport({ task, report }: { task: TaskDetail; report: Agreement }) {
  const can = useCan();
  const { property, overlapped, differed, disputed, alpha, agreement, pairs, judges, classes, otherClasses } = report;
  const unlisted = report.otherPairs ? ` Not listed: ${plural(report.otherPairs, "pair")} who share the fewest.` : "";
  const disputes = (name?: string | null) =>
    withQuery(taskPath(task.task, "agreement", "disputes"), { property, class: name });

  const unconfirmed = property && <UnconfirmedFails task={task.task} property={property} />;
  const openDisputes = disputed
    ? `${plural(disputed, "dispute is", "disputes are")} still open.`
    : "No dispute is open.";
  const settle = property && disputed > 0 && (
    <div className="flex flex-wrap gap-2">
      {can("gold.manage") && differed > 0 && <MajorityDialog task={task} property={property} />}
      <ButtonLink variant="primary" icon={Gavel} href={disputes()}>
        {can("gold.manage") ? "Rule on disputes" : "Read the disputes"}
      </ButtonLink>
    </div>
  );

  if (!overlapped) {
    const draw = withQuery(taskPath(task.task, "samples"), { draw: 1, property });
    return (
      <>
        {settle && (
          <Card>
            <div className="flex flex-wrap items-center justify-between gap-3">
              <p className="text-lg">{openDisputes}</p>
              {settle}
            </div>
          </Card>
        )}
        <ReviewerTable reviewers={report.reviewers} />
        <Card>
          <EmptyState
            icon={Users}
            title="No random case has two labels yet"
            action={can("samples.draw") && <ButtonLink href={draw}>Draw a sample</ButtonLink>}
          >
            Agreement among people shows how well the question can be answered at all. Draw a sample that asks two
            people for each case, or import a file with a column for each person.
          </EmptyState>
          {unconfirmed}
        </Card>
      </>
    );
  }

  const classRows: ClassRow[] = otherClasses
    ? [...classes, { ...otherClasses, class: null, persistent: false }]
    : classes;
  const classColumns: Column<ClassRow>[] = [
    {
      header: "Class",
      term: "class",
      cell: (row) => (
        <span className="flex flex-wrap items-center gap-2">
          {row.class ?? <span className="text-muted">{row.classes ? otherClassesName(row.classes) : "no class"}</span>}
          {row.persistent && <Badge tone="bad">Persistent disagreement</Badge>}
        </span>
      ),
    },
    { header: "Cases", align: "right", cell: (row) => formatCount(row.overlapped) },
    {
      header: "People differed",
      align: "right",
      cell: (row) => formatPercent(row.overlapped ? row.differed / row.overlapped : null),
    },
    {
      header: "Open disputes",
      align: "right",
      cell: (row) =>
        row.disputed && row.class ? (
          <Link className="link" href={disputes(row.class)}>
            {formatCount(row.disputed)}
          </Link>
        ) : (
          formatCount(row.disputed)
        ),
    },
    { header: "People's alpha", term: "agreement", align: "right", cell: (row) => coefficient(row.alpha) },
    ...judges.map(({ key }, at) => ({
      header: `Kappa of ${evaluatorName(key)}`,
      align: "right" as const,
      className: "whitespace-normal!",
      cell: (row: ClassRow) => coefficient(row.judges[at]!.kappa),
    })),
  ];

  return (
    <>
      <Card>
        <div className="mb-4 flex flex-wrap items-start justify-between gap-3">
          <p className="min-w-0 flex-1 basis-72 text-lg">
            Two people give the same answer {formatPercent(agreement)} of the time, on {plural(overlapped, "case")}.{" "}
            {openDisputes}
          </p>
          {settle}
        </div>
        <StatRow>
          <Stat
            label={<Term id="agreement">Agreement</Term>}
            value={coefficient(alpha)}
            hint="Krippendorff’s alpha: 1 is full, 0 is chance"
          />
          <Stat label="People differed on" value={formatCount(differed)} hint={`of ${plural(overlapped, "case")}`} />
          <Stat
            label={<Term id="dispute">Open disputes</Term>}
            value={formatCount(disputed)}
            hint="Outside the rates until they are settled"
            href={casesLink(task.task, { property, gold: "disputed" }, disputed)}
          />
        </StatRow>
        {unconfirmed}
      </Card>
      <AltTestCard report={report} />
      <ReviewerTable reviewers={report.reviewers} />
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <Card
          flush
          title="People with each other"
          description={`Each pair, on the cases that both labelled.${unlisted}`}
        >
          <LongTable
            label="Agreement of each pair of people"
            columns={matchColumns("Pair")}
            rows={pairs.map(({ a, b, ...match }) => ({ name: `${a} and ${b}`, ...match }))}
            rowKey={(_, at) => at}
          />
        </Card>
        {judges.length > 0 && (
          <Card
            flush
            title="Judges with one person"
            description="On the same cases. Expect no judge to agree with a person much better than another person does."
          >
            <LongTable
              label="Agreement of each judge with people"
              columns={matchColumns("Judge")}
              rows={judges.map(({ key, ...match }) => ({ name: evaluatorName(key), ...match }))}
              rowKey={({ name }) => name}
            />
          </Card>
        )}
      </div>
      {classes.some((it) => it.class !== null) && (
        <Card
          flush
          title="By class"
          description="Where people differ most, the rubric needs work before any judge does."
        >
          <Table label="Agreement by class" columns={classColumns} rows={classRows} rowKey={(_, at) => at} />
        </Card>
      )}
    </>
  );
}
