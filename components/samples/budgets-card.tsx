"use client";

import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import { formatList, plural } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { Budget } from "@/lib/schemas/sample";
import { strategyOf } from "./samples-table";

export function BudgetsCard({ task, budgets }: { task: string; budgets: Budget[] }) {
  const can = useCan();
  const stop = useApiMutation((id: number) => api("DELETE /tasks/{task}/budgets/{id}", { task, id }), {
    toastError: true,
    success: "Stopped.",
  });
  if (!budgets.length) return null;
  return (
    <Card flush title="Every week">
      <ul className="divide-y">
        {budgets.map((budget) => (
          <li key={budget.id} className="flex items-center justify-between gap-4 px-4 py-3 sm:px-5">
            <div className="min-w-0 break-words">
              {plural(budget.size, "case")} {budget.class && `of the class ${budget.class} `}for{" "}
              {formatList(budget.properties)},{" "}
              {budget.followsBlockingJudge
                ? "with more from the fails of the judge that can stop cases, if there is one"
                : strategyOf(budget)}
              <div className="text-muted text-xs">
                {budget.lastNote} The next draw is due on <Time value={budget.nextAt} format="day" />.
              </div>
            </div>
            {can("samples.draw") && (
              <Button
                size="sm"
                pending={stop.isPending && stop.variables === budget.id}
                onClick={() => stop.mutate(budget.id)}
              >
                Stop
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
