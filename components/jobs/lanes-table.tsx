"use client";

import { Clock } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { QueryView } from "@/components/ui/query-view";
import { Table, type Column } from "@/components/ui/table";
import { formatCount, formatList, humanize, plural } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import type { Lane, LaneBacklog } from "@/lib/schemas/lanes";

const REFRESH_MS = 3_000;
const BEHIND_SECONDS = 60;

const WORK: Record<Lane, string> = {
  statuses: "Judges' statuses, and answers to held cases",
  checks: "Evaluators that call nothing outside",
  imports: "Importing files, and undoing imports",
  training: "Training classifiers and cascades",
  judges: "Work that calls a model endpoint",
  webhooks: "Sending messages to webhooks",
  upkeep: "Monitors, weekly samples and cleaning",
};

const isBehind = ({ oldest }: LaneBacklog) => !!oldest && oldest.waitedSeconds >= BEHIND_SECONDS;

function formatWait(seconds: number) {
  if (seconds < 60) return plural(Math.floor(seconds), "second");
  return seconds < 7_200 ? plural(Math.floor(seconds / 60), "minute") : plural(Math.floor(seconds / 3_600), "hour");
}

function LongestWait(backlog: LaneBacklog) {
  if (!backlog.oldest) return <span className="text-muted">None</span>;
  const wait = formatWait(backlog.oldest.waitedSeconds);
  return (
    <>
      {isBehind(backlog) ? (
        <Badge tone="warn" icon={Clock}>
          {wait}
        </Badge>
      ) : (
        wait
      )}
      <div className="text-muted font-mono text-xs">{backlog.oldest.job}</div>
    </>
  );
}

const COLUMNS: Column<LaneBacklog>[] = [
  {
    header: "Lane",
    className: "min-w-36",
    cell: ({ lane }) => (
      <>
        <div className="font-medium">{humanize(lane)}</div>
        <div className="text-muted text-xs">{WORK[lane]}</div>
      </>
    ),
  },
  { header: "Longest wait", className: "whitespace-nowrap", cell: (backlog) => <LongestWait {...backlog} /> },
  { header: "Waiting", align: "right", cell: ({ due }) => formatCount(due) },
  { header: "Running", align: "right", cell: ({ running }) => formatCount(running) },
  { header: "Set for later", align: "right", cell: ({ later }) => formatCount(later) },
  { header: "Failed in the last hour", align: "right", cell: ({ failed }) => formatCount(failed) },
];

function summarize(lanes: LaneBacklog[]) {
  const behind = lanes.filter(isBehind).map(({ lane }) => humanize(lane));
  const failed = lanes.reduce((sum, lane) => sum + lane.failed, 0);
  const waits = behind.length
    ? `Work has waited for over a minute in ${formatList(behind)}.`
    : "Every lane is keeping up.";
  return failed ? `${waits} ${plural(failed, "job")} failed in the last hour, and the server's log says why.` : waits;
}

export function LanesTable() {
  const query = useApiQuery("GET /lanes", {}, { refetchInterval: REFRESH_MS });
  const rule = "Each kind of work has a lane of its own, so a slow webhook or judge holds up no other kind.";
  return (
    <Card flush title="Background jobs" description={query.data ? `${summarize(query.data.lanes)} ${rule}` : rule}>
      <QueryView query={query}>
        {({ lanes }) => <Table label="Lanes" columns={COLUMNS} rows={lanes} rowKey={({ lane }) => lane} />}
      </QueryView>
    </Card>
  );
}
