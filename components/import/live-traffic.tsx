"use client";

import { useState } from "react";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { Select } from "@/components/ui/field";
import { apiUrl, taskPath } from "@/lib/queries/client";
import { useTasks } from "@/lib/queries/task";

/** The settings that point an OpenTelemetry exporter at a task. */
export function LiveTraffic() {
  const tasks = useTasks().data?.flatMap(({ task, simulated }) => (simulated ? [] : task));
  const [chosen, setChosen] = useState<string>();
  if (!tasks) return null;
  const task = chosen ?? tasks[0];
  const description = "With OpenTelemetry, GenAI spans become cases and evaluation events become verdicts.";
  if (!task) return <Card title="Live traffic" description={`${description} Make a task to get its address.`} />;
  const settings = [
    `OTEL_EXPORTER_OTLP_ENDPOINT=${location.origin}${apiUrl(taskPath(task, "otlp"))}`,
    "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
    "OTEL_EXPORTER_OTLP_HEADERS=authorization=Bearer%20YOUR_KEY",
  ];
  return (
    <Card
      title="Live traffic"
      description={`${description} Give your exporter these settings, with a key of kind pipeline.`}
      actions={
        <Select
          aria-label="Where the traffic goes"
          className="w-48"
          value={task}
          options={tasks.map((value) => ({ value, label: value }))}
          onChange={({ target }) => setChosen(target.value)}
        />
      }
    >
      <CodeBlock label="Exporter settings">{settings.join("\n")}</CodeBlock>
    </Card>
  );
}
