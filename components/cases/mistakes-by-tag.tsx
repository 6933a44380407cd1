"use client";

import clsx from "clsx";
import { Card } from "@/components/ui/card";
import { QueryView } from "@/components/ui/query-view";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, plural } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import type { TaskDetail } from "@/lib/schemas/task";
import { type Filters, type SetFilters } from "../../lib/queries/case-filters";

const KINDS = [
  { name: "misses", words: ["miss", "misses"], gold: "fail", verdict: "pass", meaning: "passed what people failed" },
  {
    name: "falseAlarms",
    words: ["false alarm", "false alarms"],
    gold: "pass",
    verdict: "fail",
    meaning: "failed what people passed",
  },
] as const;

/** Where the chosen evaluator goes wrong. Each line narrows the list below to its cases. */
export function MistakesByTag({ task, filters, set }: { task: TaskDetail; filters: Filters; set: SetFilters }) {
  const { verdict, gold, tag, untagged, evaluator = "", ...slice } = filters;
  const mistakes = useApiQuery("GET /tasks/{task}/mistakes", { task: task.task, ...slice, evaluator });
  const judge = evaluatorName(evaluator);

  return (
    <QueryView query={mistakes}>
      {(data) => (
        <div className="grid gap-4 lg:grid-cols-2">
          {KINDS.map(({ name, words: [one, many], gold, verdict, meaning }) => {
            const { cases, tags, untagged } = data[name];
            const line = (label: string, count: number, only: Partial<Filters>) => {
              const chosen = { gold, verdict, tag: only.tag, untagged: only.untagged };
              const active = Object.entries(chosen).every(([key, value]) => filters[key as keyof Filters] === value);
              return (
                <button
                  key={JSON.stringify(only)}
                  type="button"
                  aria-pressed={active}
                  onClick={() => set(chosen)}
                  className="hover:bg-subtle aria-pressed:bg-accent-soft flex w-full items-center gap-3 rounded-md px-2 py-1 text-left"
                >
                  <span className={clsx("w-2/5 truncate", !only.tag && "text-muted")}>{label}</span>
                  <span aria-hidden className="flex-1">
                    <span
                      className="bg-accent/70 block h-1.5 rounded-full"
                      style={{ width: `${(100 * count) / cases}%` }}
                    />
                  </span>
                  <span className="min-w-8 text-right tabular-nums">{formatCount(count)}</span>
                </button>
              );
            };
            return (
              <Card key={name} title={plural(cases, one, many)} description={`Where ${judge} ${meaning}.`}>
                {cases > 0 && (
                  <div className="-m-2 max-h-52 overflow-y-auto p-0.5">
                    {line(`All ${many}`, cases, {})}
                    {tags.map(({ tag, cases: count }) => line(tag, count, { tag }))}
                    {tags.length > 0 && untagged > 0 && line("No tag", untagged, { untagged: "true" })}
                  </div>
                )}
              </Card>
            );
          })}
        </div>
      )}
    </QueryView>
  );
}
