"use client";

import { SearchX } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Segmented } from "@/components/ui/choice";
import { EmptyState } from "@/components/ui/empty-state";
import { Input } from "@/components/ui/field";
import { LongTable } from "@/components/ui/long-table";
import { useUrlFilters } from "@/lib/queries/url";
import { isJudgeOrder, JUDGE_ORDERS, overviewRows, type ListedTask } from "@/lib/rules/dashboards/overview-rows";
import { RECENT_DAYS } from "@/lib/rules/dashboards/verdict-rates";
import { judgeColumns } from "./judge-columns";
import { TaskHeading } from "./task-heading";

const SHOWN = [
  { value: "all", label: "All" },
  { value: "attention", label: "Needs attention" },
] as const;

/** Every task and judge. Its order and filters are in the address. */
export function OverviewTable({ tasks }: { tasks: ListedTask[] }) {
  const [{ q, show, sort, order }, setView] = useUrlFilters(["q", "show", "sort", "order"]);
  // The address follows a key a moment later, so while the field has the focus it keeps its own text.
  const [typing, setTyping] = useState<string | null>(null);
  const view = { words: q, onlyNeedy: show === "attention", sort, descending: order === "desc" };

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
        <LongTable
          dense
          label="Tasks and judges"
          columns={judgeColumns(isJudgeOrder(sort))}
          rows={overviewRows(tasks, view)}
          rowKey={({ task, judge }) => `${task.task} ${judge?.key}`}
          across={({ task, judge }) => !judge && <TaskHeading task={task} />}
          sort={{ key: sort, descending: view.descending, onSort }}
          empty={
            <EmptyState
              icon={SearchX}
              title={q ? "No task or judge matches" : "Nothing needs attention"}
              action={<Button onClick={() => setView({ q: null, show: null })}>Show them all</Button>}
            />
          }
        />
      </Card>
      <p className="text-muted max-w-4xl text-xs">
        Ranges are 95% intervals, and the tick is the bar. “Abstained” counts errors too, over the last {RECENT_DAYS}{" "}
        days. In a trend, the solid line is failures caught and the dashed one is good work passed.
      </p>
    </div>
  );
}
