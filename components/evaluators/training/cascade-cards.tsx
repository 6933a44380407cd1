"use client";

import { Card } from "@/components/ui/card";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Stat, StatRow } from "@/components/ui/stat";
import { Term } from "@/components/ui/term";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatMoney, formatPercent, plural } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { describeSaving } from "@/lib/rules/runner/cascade";
import type { CascadePointView, CascadeReport, TrainingView } from "@/lib/schemas/training";
import { paramsOf, type Subject } from "../methods/subject";
import { HANDPICKED } from "../wording";
import { RatesChart } from "./rates-chart";

export function CascadeCards({
  report,
  stageCosts,
  saving,
  ...subject
}: Subject & TrainingView & { report: CascadeReport }) {
  const { chosen, curve, passes, fails } = report;
  const { method } = subject.runnable;
  const { minTpr, minTnr } = subject.task.policy;
  const alone = curve[0]!;
  const { first = null, second = null } = stageCosts ?? {};
  const costAt = second === null ? undefined : (decidedShare: number) => (first ?? 0) + (1 - decidedShare) * second;
  const move = useApiMutation(({ failBelow, passAbove, reversed }: CascadePointView) =>
    api("POST /tasks/{task}/runnables/{id}/training", {
      ...paramsOf(subject),
      band: { failBelow, passAbove, reversed },
    }),
  );
  const mayMove = useCan()("evaluators.run") && subject.runnable.status === "draft";
  const isChosen = (it: CascadePointView) => it.failBelow === chosen.failBelow && it.passAbove === chosen.passAbove;
  const points = curve.some(isChosen) ? curve : [...curve, chosen].sort((a, b) => a.decidedShare - b.decidedShare);
  const options = points.map((it, at) => ({
    value: String(at),
    label: `${formatPercent(it.decidedShare)}: catches ${formatPercent(it.tpr, 1)}, passes ${formatPercent(it.tnr, 1)}`,
  }));
  const against = (figure: string) => `${figure} for the second judge alone`;
  return (
    <>
      {mayMove && method.kind === "cascade" && chosen.decidedShare === 1 && (
        <Notice tone="accent" title="You may not need a cascade">
          On these labels it passes nothing on. {evaluatorName(method.first)} can be proposed by itself. To keep the
          second judge for the doubtful cases, choose a smaller share.
        </Notice>
      )}
      {mayMove && (chosen.tpr < minTpr || chosen.tnr < minTnr) && (
        <Notice tone="warn" title="With these thresholds it is under the bar">
          This task asks a judge to catch {formatPercent(minTpr)} of failures and pass {formatPercent(minTnr)} of good
          work.
          {(alone.tpr < minTpr || alone.tnr < minTnr) &&
            " The second judge alone does not, and a cascade only keeps to that judge's rates."}
        </Notice>
      )}
      <Card
        title={saving && `It ${describeSaving(saving)}`}
        description={`The figures below are from the ${plural(passes + fails, "label")} that chose its thresholds, so they may flatter it. ${report.handpicked ? HANDPICKED : "Its status rests on other labels."}`}
      >
        <StatRow>
          <Stat label="The first judge decides" value={formatPercent(chosen.decidedShare)} />
          <Stat
            label={<Term id="tpr">Catches failures</Term>}
            value={formatPercent(chosen.tpr, 1)}
            hint={against(formatPercent(alone.tpr, 1))}
          />
          <Stat
            label={<Term id="tnr">Passes good work</Term>}
            value={formatPercent(chosen.tnr, 1)}
            hint={against(formatPercent(alone.tnr, 1))}
          />
          {costAt && (
            <Stat
              label="A verdict costs"
              value={formatMoney(costAt(chosen.decidedShare))}
              hint={against(formatMoney(second))}
            />
          )}
        </StatRow>
        {mayMove && (
          <div className="mt-4 border-t pt-4">
            <Form
              mutation={move}
              onSubmit={(values) => move.mutate(points[values.number("band") ?? 0]!)}
              submit="Move the thresholds"
              submitProps={{ variant: "secondary" }}
            >
              <Field
                label="Share that the first judge decides"
                hint="It starts at the most that loses no more than a point of either rate."
              >
                <Select
                  key={chosen.decidedShare}
                  name="band"
                  options={options}
                  defaultValue={points.findIndex(isChosen)}
                />
              </Field>
            </Form>
          </div>
        )}
      </Card>
      <RatesChart
        title="What each share does to the rates"
        description={`From the second judge alone, on the left, to the first judge alone.${costAt ? " Along the top is what 1,000 verdicts then cost." : ""}`}
        subject={subject.runnable.key}
        rows={points}
        x={{
          name: "Decided by the first judge",
          column: "decided_share",
          value: (it) => it.decidedShare,
          format: (share) => formatPercent(share),
          max: 1,
        }}
        costAt={costAt}
        mark={{ at: chosen.decidedShare, name: "This cascade" }}
      />
    </>
  );
}
