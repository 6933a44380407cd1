"use client";

import type { ReactNode } from "react";
import { Undone } from "@/components/mending/undo-import";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { Stat, StatRow } from "@/components/ui/stat";
import { formatCount, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { describeCounts, KINDS } from "@/lib/rules/import-counts";
import type { Import } from "@/lib/schemas/import";
import { ProblemTable } from "./problem-table";

export const isUnderWay = (found?: Import) => found?.status === "running" || found?.status === "undoing";

/** An import, read again and again while it runs. */
export const useImport = (id: string) =>
  useApiQuery(
    "GET /imports/{id}",
    { id },
    {
      refetchInterval: ({ state }) => isUnderWay(state.data) && (state.dataUpdateCount < 20 ? 250 : 1_000),
    },
  );

const STEPS = {
  waiting: "Waiting to start",
  checking: "Step 1 of 2: checking every row",
  writing: "Step 2 of 2: storing",
};

export function ImportOutcome({ found, actions }: { found: Import; actions?: ReactNode }) {
  if (found.status === "undoing" || found.status === "undone") return <Undone found={found} />;
  return (
    <>
      {found.step ? (
        <Running found={found} step={found.step} />
      ) : found.status === "done" ? (
        <Done found={found} actions={actions} />
      ) : (
        <Failed found={found} actions={actions} />
      )}
      {found.problems.length > 0 && <ProblemTable problems={found.problems} />}
    </>
  );
}

function Running({ found, step }: { found: Import; step: keyof typeof STEPS }) {
  return (
    <Card title={`Importing ${found.file.name}`} description="You can leave this page. The import goes on without it.">
      <div className="mb-2 flex flex-wrap justify-between gap-x-4">
        <span role="status">{STEPS[step]}</span>
        {found.rows > 0 && <span className="text-muted tabular-nums">{plural(found.rows, "row")}</span>}
      </div>
      <Progress label={STEPS[step]} value={step === "waiting" ? null : found.progress} />
    </Card>
  );
}

function Failed({ found, actions }: { found: Import; actions?: ReactNode }) {
  const untouched = KINDS.every((kind) => !found[kind]);
  return (
    <Notice
      tone="bad"
      role="alert"
      title={`${found.file.name} was not imported${untouched ? "" : " whole"}`}
      action={actions && <div className="flex flex-wrap gap-2">{actions}</div>}
    >
      {untouched
        ? "Nothing was stored. Mend the mapping or the file, and try again."
        : `It stored ${describeCounts(found)}.`}
    </Notice>
  );
}

function Done({ found, actions }: { found: Import; actions?: ReactNode }) {
  return (
    <Card
      title={`Imported ${describeCounts(found)} into ${found.task}`}
      actions={
        <>
          {actions}
          <ButtonLink variant="primary" href={taskPath(found.task)}>
            See the calibration
          </ButtonLink>
        </>
      }
    >
      <div className="space-y-4">
        <StatRow>
          <Stat label="Rows read" value={formatCount(found.rows)} />
          {KINDS.map((kind) => (
            <Stat
              key={kind}
              label={`New ${kind}`}
              value={formatCount(found[kind])}
              hint={found.unchanged[kind] > 0 && `${formatCount(found.unchanged[kind])} already stored`}
            />
          ))}
        </StatRow>
        {found.notes.length > 0 && (
          <Notice tone="warn" title="Worth knowing">
            <ul className="space-y-0.5">
              {found.notes.map(({ message, count }) => (
                <li key={message}>
                  {message} <span className="text-muted">({plural(count, "time")})</span>
                </li>
              ))}
            </ul>
          </Notice>
        )}
      </div>
    </Card>
  );
}
