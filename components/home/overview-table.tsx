"use client";

import { SearchX } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Segmented } from "@/components/ui/choice";
import { EmptyState } from "@/components/ui/empty-state";
import { Input } from "@/components/ui/field";
import { ShowMore } from "@/components/ui/in-batches";
import { Skeleton } from "@/components/ui/query-view";
import { Table } from "@/components/ui/table";
import { useOverviewQuery } from "@/lib/queries/overview";
import { isJudgeOrder, JUDGE_ORDERS, overviewRows, toView } from "@/lib/rules/dashboards/overview-rows";
import { RECENT_DAYS } from "@/lib/rules/dashboards/verdict-rates";
import type { Overview } from "@/lib/schemas/dashboard";
import { judgeColumns } from "./judge-columns";
import { TaskHeading } from "./task-heading";

const SHOWN = [
  { value: "all", label: "All" },
  { value: "attention", label: "Needs attention" },
] as const;

/**
 * Every task and judge. Its order and filters are in the address, and the server sends the tasks of its first rows.
 * `isOutdated` while those are still the answer to other filters.
 */
export function OverviewTable({
  overview: { tasks, totals },
  isOutdated,
}: {
  overview: Overview;
  isOutdated: boolean;
}) {
  const [query, setView] = useOverviewQuery();
  const { q, sort } = query;
  // The address follows a key a moment later, so while the field has the focus it keeps its own text.
  const [typing, setTyping] = useState<string | null>(null);
  const view = toView(query);
  const rows = overviewRows(tasks, view).slice(0, query.rows);

  /** A column goes worst first, then best first, then back to the order by task. */
  function onSort(key: string) {
    // Read from the address itself, which a quick second click finds changed before the page is.
    const now = new URLSearchParams(location.search);
    const first = isJudgeOrder(key) && JUDGE_ORDERS[key].worstIsHigh;
    const isSorted = key === now.get("sort");
    if (isSorted && (now.get("order") === "desc") !== first) return setView({ sort: null, order: null });
    setView({ sort: key, order: (isSorted ? !first : first) ? "desc" : null });
  }

  const filters = (
    <>
      <Input
        type="search"
        aria-label="Filter by task, judge or owner"
        placeholder="Task, judge or owner"
        className="w-full sm:w-52"
        value={typing ?? q ?? ""}
        onBlur={() => setTyping(null)}
        onChange={({ target }) => {
          setTyping(target.value);
          setView({ q: target.value });
        }}
      />
      <Segmented
        label="Rows shown"
        options={SHOWN}
        value={view.onlyNeedy ? "attention" : "all"}
        onChange={(value) => setView({ show: value === "all" ? null : value })}
      />
    </>
  );
  return (
    <div className="space-y-2 sm:max-xl:[&_:is(td,th):not(:first-child)]:pl-0 max-xl:[&_th]:whitespace-normal">
      <Card flush aria-label="Tasks and judges" title="Tasks and judges" actions={filters}>
        <Table
          dense
          label="Tasks and judges"
          columns={judgeColumns(isJudgeOrder(sort))}
          rows={rows}
          rowKey={({ task, judge }) => `${task.task} ${judge?.key}`}
          across={({ task, judge }) => !judge && <TaskHeading task={task} />}
          sort={{ key: sort, descending: view.descending, onSort }}
          empty={
            isOutdated ? (
              <Skeleton />
            ) : (
              <EmptyState
                icon={SearchX}
                title={q ? "No task or judge matches" : "Nothing needs attention"}
                action={<Button onClick={() => setView({ q: null, show: null })}>Show them all</Button>}
              />
            )
          }
        />
        <ShowMore
          left={totals.rows - query.rows}
          className="m-3 sm:mx-5"
          onClick={() => setView({ rows: String(query.rows * 5) })}
        />
      </Card>
      <p className="text-muted max-w-4xl text-xs">
        Ranges are 95% intervals, and the tick is the bar. “Abstained” counts errors too, over the last {RECENT_DAYS}{" "}
        days. In a trend, the solid line is failures caught and the dashed one is good work passed.
      </p>
    </div>
  );
}
