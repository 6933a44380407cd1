"use client";

import clsx from "clsx";
import { Download, SearchX } from "lucide-react";
import { useState } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { LoadMore } from "@/components/ui/load-more";
import { Menu, MenuItem } from "@/components/ui/menu";
import { QueryView } from "@/components/ui/query-view";
import { Term } from "@/components/ui/term";
import { plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { apiUrl } from "@/lib/queries/client";
import { useCursorList, useMorePages } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { TaskDetail } from "@/lib/schemas/task";
import { labelledProperties, type Filters } from "../../lib/queries/case-filters";
import { CaseRow, ROW_GRID } from "./case-row";
import { HandpickDialog } from "./handpick-dialog";
import { TagDialog } from "./tag-dialog";
import { useCaseCount } from "./use-case-count";

const EXPORTS = { csv: "CSV", xlsx: "Excel (xlsx)", jsonl: "JSON Lines" };

/** The server answers a search for something rare in parts. The list asks on by itself until it has this many. */
const ENOUGH = 20;

export const useCases = (task: string, filters: Partial<Filters>) =>
  useCursorList("GET /tasks/{task}/cases", "cases", { task, ...filters });

export function CaseList({ task, filters }: { task: TaskDetail; filters: Filters }) {
  const can = useCan();
  const list = useCases(task.task, filters);
  const total = useCaseCount(task.task, filters, list);
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const { data: cases = [], hasNextPage, isError } = list;
  const picked = cases.map(({ id }) => id).filter((id) => ticked.has(id));
  const mayPick = can("samples.draw") && labelledProperties(task).length > 0;

  const searching = hasNextPage && !isError && cases.length < ENOUGH;
  useMorePages(list, searching);

  const checkbox = (label: string, ids: string[]) => {
    const checked = ids.every((id) => ticked.has(id));
    const toggle = () => setTicked(new Set(checked ? picked.filter((id) => !ids.includes(id)) : [...picked, ...ids]));
    const props = { checked, onChange: toggle, "aria-label": label };
    return mayPick && <input type="checkbox" className="mt-0.5 size-4 shrink-0" {...props} />;
  };
  const atLeast = total && !total.exact && hasNextPage;
  const count = list.data && !hasNextPage ? cases.length : total && Math.max(total.count, cases.length);

  return (
    <Card
      flush
      title={count === undefined ? "Cases" : `${atLeast ? "At least " : ""}${plural(count, "case")}`}
      aria-busy={list.isPlaceholderData}
      actions={
        <>
          {picked.length > 0 && can("gold.manage") && (
            <TagDialog task={task} cases={picked} property={filters.property} onDone={() => setTicked(new Set())} />
          )}
          {picked.length > 0 && <HandpickDialog task={task} cases={picked} onDone={() => setTicked(new Set())} />}
          {cases.length > 0 && (
            <Menu trigger={<Button icon={Download}>Export</Button>}>
              {Object.entries(EXPORTS).map(([format, label]) => (
                <MenuItem
                  key={format}
                  download
                  href={apiUrl("GET /tasks/{task}/export", {
                    task: task.task,
                    ...filters,
                    format,
                    bom: format === "csv" || null,
                  })}
                >
                  {label}
                </MenuItem>
              ))}
            </Menu>
          )}
        </>
      }
    >
      <QueryView query={list}>
        {() => (
          <>
            {cases.length > 0 && (
              <div className="text-muted flex gap-3 border-b px-4 py-2 text-xs leading-5 font-medium sm:px-5">
                {checkbox(
                  "Select all that are shown",
                  cases.map(({ id }) => id),
                )}
                <div className={clsx(ROW_GRID, "justify-items-start max-lg:flex")}>
                  <Term id="case" />
                  <Term id="evaluator">Evaluators</Term>
                  {can("gold.read") && <Term id="gold">People’s gold</Term>}
                </div>
              </div>
            )}
            <ul aria-label="Cases" className={clsx("divide-y", list.isPlaceholderData && "cursor-progress")}>
              {cases.map((item) => (
                <CaseRow
                  key={item.id}
                  {...{ task, item, filters }}
                  href={withQuery(taskPath(task.task, "cases", item.id), filters)}
                  select={checkbox(`Select ${item.id}`, [item.id])}
                />
              ))}
            </ul>
            {searching ? (
              <p role="status" className="text-muted p-6 text-center">
                Searching older cases…
              </p>
            ) : (
              <LoadMore list={list} />
            )}
            {!cases.length && !searching && <NoCases task={task} />}
          </>
        )}
      </QueryView>
    </Card>
  );
}

function NoCases({ task }: { task: TaskDetail }) {
  const mayImport = useCan()("imports.run");
  return task.caseCount ? (
    <EmptyState icon={SearchX} title="No case passes these filters">
      Loosen one, or clear them all.
    </EmptyState>
  ) : (
    <EmptyState
      title="No cases yet"
      action={mayImport && <ButtonLink href={withQuery("/import", { task: task.task })}>Import a file</ButtonLink>}
    >
      Import a file of results, or send cases through the API.
    </EmptyState>
  );
}
