"use client";

import { ChevronDown, ChevronUp, CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import { AlertGroups, CheckNow } from "@/components/alerts/alert-groups";
import { Button } from "@/components/ui/button";
import { formatCount, plural } from "@/lib/common/format";
import { useUrlFilters } from "@/lib/queries/url";
import type { TaskTriage } from "@/lib/schemas/dashboard";

function summary(tasks: TaskTriage[]) {
  const critical = tasks.filter(({ alerts }) => alerts.critical).length;
  const warned = tasks.filter(({ alerts }) => alerts.warning && !alerts.critical).length;
  if (critical) {
    const rest = warned ? `, and warnings in ${formatCount(warned)} more` : "";
    return {
      Icon: CircleAlert,
      tone: "text-bad",
      text: `Critical alerts are open in ${plural(critical, "task")}${rest}.`,
    };
  }
  if (warned)
    return { Icon: TriangleAlert, tone: "text-warn", text: `Warnings are open in ${plural(warned, "task")}.` };
  return { Icon: CircleCheck, tone: "text-good", text: "No alert is open. Each task is checked every five minutes." };
}

/** One line until it is opened, since most alerts repeat what stands above and below it. */
export function HomeAlerts({ needy }: { needy: TaskTriage[] }) {
  const [{ alerts: isOpen }, setView] = useUrlFilters(["alerts"]);
  const { Icon, tone, text } = summary(needy);
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 sm:px-5">
        <p className="flex min-w-0 flex-1 basis-64 gap-2 font-medium">
          <Icon aria-hidden className={`mt-0.5 size-4 shrink-0 ${tone}`} />
          {text}
        </p>
        <div className="flex gap-2">
          <CheckNow />
          <Button
            icon={isOpen ? ChevronUp : ChevronDown}
            aria-expanded={!!isOpen}
            onClick={() => setView({ alerts: isOpen ? null : "shown" })}
          >
            {isOpen ? "Hide the alerts" : "Show the alerts"}
          </Button>
        </div>
      </div>
      {isOpen && <AlertGroups />}
    </div>
  );
}
