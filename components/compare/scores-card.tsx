import { Card } from "@/components/ui/card";
import { Stat, StatRow } from "@/components/ui/stat";
import { Table } from "@/components/ui/table";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, NO_DATA, plural } from "@/lib/common/format";
import type { ComparedSide } from "@/lib/schemas/comparison";
import { formatScore } from "./format-score";

type AgainstPeople = NonNullable<ComparedSide["againstPeople"]>;

const bandName = ({ from, to }: AgainstPeople["matrix"]["judge"][number]) =>
  from === to ? formatScore(from) : `${formatScore(from)} to ${formatScore(to)}`;

/** A judge's scores as scores: how well they order the cases, and how they compare with people's. */
export function ScoresCard({ side }: { side: ComparedSide }) {
  const { auc, againstPeople: people } = side;
  if (auc.estimate === null && !people) return null;
  const title = `Scores of ${evaluatorName(side.key)}`;
  return (
    <Card
      aria-label={title}
      title={title}
      description="AUC is how often it scores good work better than a failure, whatever the threshold. 0.5 is chance."
    >
      <StatRow>
        <Stat
          label="AUC"
          value={auc.estimate?.toFixed(2) ?? NO_DATA}
          hint={auc.estimate !== null && `${auc.lower.toFixed(2)} to ${auc.upper.toFixed(2)}`}
        />
        {people && (
          <>
            <Stat
              label="Rank correlation"
              value={people.rankCorrelation?.toFixed(2) ?? NO_DATA}
              hint={`With people's scores of ${plural(people.cases, "case")}`}
            />
            <Stat
              label="Mean bias"
              value={
                people.meanBias?.toLocaleString("en", { maximumFractionDigits: 2, signDisplay: "exceptZero" }) ??
                NO_DATA
              }
              hint={people.meanBias === null ? "The two scales differ" : "Its score less people's"}
            />
          </>
        )}
      </StatRow>
      {people && <ScoreMatrix {...people.matrix} />}
    </Card>
  );
}

function ScoreMatrix({ judge, people, counts }: AgainstPeople["matrix"]) {
  const rows = people.map((band, at) => ({ band, counts: counts[at]! }));
  type Row = (typeof rows)[number];
  return (
    <div className="-mx-4 mt-4 -mb-4 sm:-mx-5 sm:-mb-5">
      <Table
        label="Cases by people's score and the judge's"
        rows={rows}
        rowKey={(_, at) => at}
        columns={[
          { header: "People ↓ Judge →", cell: ({ band }) => bandName(band), className: "font-medium" },
          ...judge.map((band, at) => ({
            header: bandName(band),
            align: "right" as const,
            cell: ({ counts: own }: Row) => (own[at] ? formatCount(own[at]) : <span className="text-muted">0</span>),
          })),
        ]}
      />
    </div>
  );
}
