import type { ReactNode } from "react";
import { RateBar } from "@/components/charts/rate-bar";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Table } from "@/components/ui/table";
import { Term } from "@/components/ui/term";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatDuration, formatMoney, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { pairsFigure, RATE_CASES } from "@/lib/queries/case-links";
import { barOf, RATE_NAMES, RATES } from "@/lib/rules/calibration/hits";
import { describeDifference } from "@/lib/rules/dashboards/describe-difference";
import type { ComparedSide } from "@/lib/schemas/comparison";
import { goldOf, type CompareView } from "./view";

type Line = { name: string; hint?: string; cell: (side: ComparedSide) => ReactNode };

const muted = (text: string) => <span className="text-muted">{text}</span>;

function linesOf(view: CompareView): Line[] {
  const { policy } = view.task;
  return [
    ...RATES.map((rate): Line => ({
      name: RATE_NAMES[rate],
      cell: (side) => (
        <RateBar
          rate={side[rate]}
          bar={barOf(policy, rate)}
          href={pairsFigure(view.task.task, side.counts, { ...goldOf(view, side.key), ...RATE_CASES[rate] }).href}
        />
      ),
    })),
    {
      name: "Agrees with itself",
      hint: "When asked again. Not filtered",
      cell: ({ selfAgreement: { cases, rate } }) =>
        cases ? (
          <>
            <RateBar rate={rate} />
            <div className="text-muted text-xs">on {plural(cases, "repeated case")}</div>
          </>
        ) : (
          muted("No case was judged twice")
        ),
    },
    {
      name: "Cost of a verdict",
      hint: policy.actionCostUsd === null ? undefined : `The action costs ${formatMoney(policy.actionCostUsd)}`,
      cell: ({ costPerVerdictUsd: cost }) => (cost === null ? muted("Not reported") : formatMoney(cost)),
    },
    { name: "Latency", cell: ({ meanLatencyMs: ms }) => (ms === null ? muted("Not reported") : formatDuration(ms)) },
  ];
}

/** Which is better and how sure that is, then each one's own figures. */
export function SideBySide({ view }: { view: CompareView }) {
  const { task, comparison } = view;
  const { cases, sides, paired } = comparison;
  const names = sides.map(({ key }) => evaluatorName(key));
  const tuned = names.filter((_, at) => sides[at]!.olderGold > 0);
  const judged = paired ? "both judged" : "it judged";
  return (
    <Card flush aria-label="Side by side">
      <div className="border-b p-4 sm:p-5">
        {cases === 0 && (
          <p className="text-lg">
            No case here that {judged} has a counted label. Draw a sample, or widen the filters.
          </p>
        )}
        {cases > 0 &&
          paired &&
          describeDifference(paired, names[0]!, names[1]!, tuned).map((sentence) => (
            <p key={sentence} className="text-lg text-pretty wrap-anywhere">
              {sentence}
            </p>
          ))}
        {sides.map(
          ({ key, olderGold }, at) =>
            olderGold > 0 && (
              <Notice key={key} tone="warn" className="my-2" title={`${names[at]} is possibly tuned to these labels`}>
                {olderGold === cases ? "All" : formatCount(olderGold)} of them came before it did, so it may look better
                here than it is. Its{" "}
                <Link className="link" href={taskPath(task.task)}>
                  status and its rank
                </Link>{" "}
                rest on <Term id="fresh">fresh labels</Term>.
              </Notice>
            ),
        )}
        {cases > 0 && (
          <p className="text-muted mt-0.5">
            On{" "}
            <Link className="link" href={pairsFigure(task.task, sides[0]!.counts, goldOf(view, sides[0]!.key)).href}>
              {plural(cases, "labelled case")}
            </Link>{" "}
            that {judged}. Ranges are 95% intervals for one look; a handoff takes a stricter test.
          </p>
        )}
      </div>
      <Table<Line>
        label="Side by side"
        rows={linesOf(view)}
        rowKey={({ name }) => name}
        columns={[
          {
            header: "Measure",
            hideHeader: true,
            className: "w-1/4",
            cell: ({ name, hint }) => (
              <>
                <div className="font-medium">{name}</div>
                <div className="text-muted text-xs">{hint}</div>
              </>
            ),
          },
          ...sides.map((side, at) => ({
            header: names[at],
            className: "max-sm:px-1 max-sm:*:flex-wrap max-sm:*:gap-0",
            cell: ({ cell }: Line) => cell(side),
          })),
        ]}
      />
    </Card>
  );
}
