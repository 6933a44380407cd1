"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { plural } from "@/lib/common/format";
import { toProblems } from "@/lib/rules/monitors/problems";
import type { Alert } from "@/lib/schemas/alert";
import { ProblemItem } from "./problem-item";

/** Alerts grouped by cause, the worst first, for a flush Card. Past `limit` problems, the rest wait behind a button. */
export function AlertList({
  alerts,
  showTask,
  limit = Infinity,
}: {
  alerts: Alert[];
  showTask: boolean;
  limit?: number;
}) {
  const [all, setAll] = useState(false);
  const problems = toProblems(alerts);
  const shown = all ? problems : problems.slice(0, limit);
  return (
    <>
      <ul aria-label="Alerts" className="divide-y">
        {shown.map((problem) => (
          <ProblemItem key={problem.worst.id} problem={problem} showTask={showTask} />
        ))}
      </ul>
      {shown.length < problems.length && (
        <div className="flex justify-center border-t p-2">
          <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
            Show {plural(problems.length - shown.length, "more problem")}
          </Button>
        </div>
      )}
    </>
  );
}
