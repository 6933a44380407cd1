"use client";

import { UnconfirmedFails } from "@/components/agreement/unconfirmed-fails";
import { SealedNote } from "@/components/test-set/sealed-note";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { QueryView } from "@/components/ui/query-view";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, plural } from "@/lib/common/format";
import type { useRanking } from "@/lib/queries/calibration";
import { describeRanking } from "@/lib/rules/dashboards/describe-ranking";
import type { Ranking } from "@/lib/schemas/ranking";
import { WaitingSamples } from "./caveats";
import { concernsOf } from "./concerns";
import { JudgeTable, type JudgeRow } from "./judge-table";
import { MoreLabelsButton } from "./more-labels-button";
import { judgeHref, type View } from "./view";

/** The rows of each property. A judge that only one of the two answers knows yet waits for the next refresh. */
function rowsOf({ properties }: Ranking, views: View[]): JudgeRow[][] {
  const viewOf = new Map(views.map((view) => [view.judge.key, view]));
  return properties
    .map(({ judges }) => judges.filter(({ key }) => viewOf.has(key)))
    .filter(({ length }) => length > 0)
    .map((judges) =>
      judges.map((it, at) => ({
        ...it,
        view: viewOf.get(it.key)!,
        place: at + 1,
        rivals: judges.length - 1,
        leader: judges[0]!.key,
      })),
    );
}

const describe = (rows: JudgeRow[]) =>
  describeRanking(rows.map((row) => ({ ...row, name: evaluatorName(row.key), status: row.view.judge.status })));

/** Several judges: the decision in a sentence, then one table, then what the table hides. */
export function JudgeBoard({ views, query }: { views: View[]; query: ReturnType<typeof useRanking> }) {
  return (
    <QueryView query={query}>
      {(ranking) => {
        const properties = rowsOf(ranking, views);
        if (!properties.length) return null;
        return (
          <>
            <Card flush aria-label="Ranking">
              <Decision properties={properties} />
              <JudgeTable rows={properties.flat()} />
            </Card>
            <ToWatch properties={properties} />
          </>
        );
      }}
    </QueryView>
  );
}

function Decision({ properties }: { properties: JudgeRow[][] }) {
  const rows = properties.flat();
  const [leader, second] = rows;
  const meeting = rows.filter(({ view }) => view.judge.status === "meets").length;
  const only = properties.length === 1 && second && describe(rows);
  const { status } = leader!.view.judge;
  const wantsLabels = only && status !== "below" && (status !== "meets" || second.lead?.labelsNeeded);
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2 border-b px-4 py-3.5 sm:px-5">
      <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
        <h2 className="text-lg font-medium text-pretty">
          {only
            ? only.decision
            : `${meeting ? formatCount(meeting) : "None"} of ${plural(rows.length, "judge")} ${meeting > 1 ? "meet" : "meets"} the bar.`}
        </h2>
        {only ? (
          <p className="text-muted mt-0.5 text-pretty">{only.lead}</p>
        ) : (
          <ul className="text-muted mt-0.5 grid gap-x-6 lg:grid-cols-2">
            {properties.map((own) => own.length > 1 && <li key={own[0]!.key}>{describe(own).decision}</li>)}
          </ul>
        )}
      </div>
      {wantsLabels && <MoreLabelsButton view={leader!.view} label="Draw a sample" />}
    </div>
  );
}

function ToWatch({ properties }: { properties: JudgeRow[][] }) {
  const views = properties.flat().map(({ view }) => view);
  const troubled = views.filter((view) => concernsOf(view).length > 0);
  return (
    <div className="space-y-3 empty:hidden">
      {troubled.length > 0 && (
        <Card title="What the table does not show">
          <ul className="space-y-1.5">
            {troubled.map((view) => (
              <li key={view.judge.key} className="wrap-anywhere">
                <Link className="link font-medium" href={judgeHref(view)}>
                  {evaluatorName(view.judge)}
                </Link>
                . {concernsOf(view).join(" ")}
              </li>
            ))}
          </ul>
        </Card>
      )}
      <SealedNote sealed={Math.max(...views.map(({ judge }) => judge.sealed))} />
      {properties.map(([leader]) => (
        <div key={leader!.key} className="space-y-2 empty:hidden">
          <WaitingSamples view={leader!.view} />
          <UnconfirmedFails task={leader!.view.task} property={leader!.view.judge.property} />
        </div>
      ))}
    </div>
  );
}
