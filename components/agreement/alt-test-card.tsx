import { Card } from "@/components/ui/card";
import { InBatches } from "@/components/ui/in-batches";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatBar, formatPercent, plural } from "@/lib/common/format";
import type { Agreement } from "@/lib/schemas/agreement";

export function AltTestCard({ report: { altTest, epsilon } }: { report: Agreement }) {
  if (!altTest.length) return null;
  return (
    <Card
      title="Could a judge stand in for a reviewer?"
      description={`This test (the alt-test) leaves out each person in turn, and asks whether the judge matches the others as well, give or take ${formatBar(epsilon)} of cases. It is for information: no status rests on it.`}
    >
      <InBatches items={altTest} size={20}>
        {(shown) => (
          <ul className="space-y-2 wrap-anywhere">
            {shown.map(({ key, winningRate, advantage, people }) => (
              <li key={key}>
                <span className="font-medium">
                  {evaluatorName(key)} {winningRate >= 0.5 ? "could stand in" : "is not shown to stand in"} for a
                  reviewer.
                </span>{" "}
                It passes the test against {Math.round(winningRate * people)} of {plural(people, "person", "people")},
                and does at least as well as a person on {formatPercent(advantage)} of cases.
              </li>
            ))}
          </ul>
        )}
      </InBatches>
    </Card>
  );
}
