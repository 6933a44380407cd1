import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { LongTable } from "@/components/ui/long-table";
import type { Column } from "@/components/ui/table";
import { Term } from "@/components/ui/term";
import { Time } from "@/components/ui/time";
import { formatCount, formatPercent } from "@/lib/common/format";
import type { ReviewerProgress } from "@/lib/schemas/agreement";

const count = (header: string, of: (row: ReviewerProgress) => number): Column<ReviewerProgress> => ({
  header,
  align: "right",
  cell: (row) => formatCount(of(row)),
});

const record = (header: string, verdict: "passes" | "fails"): Column<ReviewerProgress> => ({
  header,
  align: "right",
  className: "whitespace-nowrap",
  cell: ({ [verdict]: { stood, checked } }) =>
    checked ? (
      <>
        {formatPercent(stood / checked)} <span className="text-muted">of {formatCount(checked)}</span>
      </>
    ) : (
      <span className="text-muted">none checked</span>
    ),
});

const COLUMNS: Column<ReviewerProgress>[] = [
  {
    header: "Reviewer",
    className: "wrap-anywhere min-w-40",
    cell: ({ name, imported }) => (
      <>
        {name} {imported && <Badge>Imported</Badge>}
      </>
    ),
  },
  count("Labels", (it) => it.labels),
  count("Last 7 days", (it) => it.lastWeek),
  record("Passes that stood", "passes"),
  record("Fails that stood", "fails"),
  count("Skipped", (it) => it.skipped),
  count("Cannot judge", (it) => it.cannotJudge),
  { header: "Latest", align: "right", cell: ({ lastAt }) => lastAt && <Time value={lastAt} /> },
];

export function ReviewerTable({ reviewers }: { reviewers: ReviewerProgress[] }) {
  if (!reviewers.length) return null;
  return (
    <Card
      flush
      title="Reviewers"
      description={
        <>
          A <Term id="label">label</Term> stood if someone else labelled the case too, and the settled{" "}
          <Term id="gold">gold</Term> is the same.
        </>
      }
    >
      <LongTable label="Each reviewer's progress" columns={COLUMNS} rows={reviewers} rowKey={(_, at) => at} />
    </Card>
  );
}
