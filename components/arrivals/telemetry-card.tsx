"use client";

import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Stat, StatRow } from "@/components/ui/stat";
import { Time } from "@/components/ui/time";
import { plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import type { TelemetryReport } from "@/lib/schemas/telemetry";

const POLL_MS = 10_000;
const count = (value: number) => value.toLocaleString("en");

/** What OpenTelemetry has brought. Most exporters hide the receiver's answer, so this is where a refusal shows. */
export function TelemetryCard({ task }: { task: string }) {
  const { data } = useApiQuery("GET /tasks/{task}/telemetry", { task }, { refetchInterval: POLL_MS });
  if (!data?.lastAt) return null;
  const { days, lastAt, arrived, cases, evaluations, refused, causes, waiting } = data;
  const refusals = refused.items + refused.requests;
  return (
    <Card
      title="From OpenTelemetry"
      description={
        <>
          {plural(arrived.spans, "span")} and {plural(arrived.logRecords, "log record")} arrived in the last {days}{" "}
          days. The latest request came <Time value={lastAt} />.
        </>
      }
    >
      <div className="space-y-4">
        <StatRow>
          <Stat label="Cases made" value={count(cases)} href={cases ? taskPath(task, "cases") : undefined} />
          <Stat label="Evaluations accepted" value={count(evaluations)} />
          <Stat
            label="Refused"
            value={count(refusals)}
            tone={refusals ? "bad" : undefined}
            hint={refused.requests > 0 && `Including ${plural(refused.requests, "whole request")}`}
          />
          <Stat label="Waiting" value={count(waiting.evaluations + waiting.messages + waiting.spans)} />
        </StatRow>
        {waitingSentences(waiting).map((sentence) => (
          <Notice key={sentence}>{sentence}</Notice>
        ))}
        {causes.map(({ kind, message, count: times, lastAt }) => (
          <Notice key={kind + message} tone={kind === "refusal" ? "bad" : "warn"} title={message}>
            {kind === "refusal" ? "Refused" : "Seen"} {plural(times, "time")}, most recently <Time value={lastAt} />.
          </Notice>
        ))}
      </div>
    </Card>
  );
}

function waitingSentences({ evaluations, messages, spans }: TelemetryReport["waiting"]) {
  const sentences: [number, string][] = [
    [
      evaluations,
      `Waiting for a case: ${plural(evaluations, "evaluation")}. Check that the judged spans are sent here.`,
    ],
    [messages, `Waiting for a span: the messages of ${plural(messages, "call")}. Check that traces are sent here too.`],
    [spans, `Waiting for messages: ${plural(spans, "call")}. Check that content capture is on and logs are sent here.`],
  ];
  return sentences.flatMap(([waiting, sentence]) => (waiting ? sentence : []));
}
