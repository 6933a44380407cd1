"use client";

import { exporterSettings } from "@/components/arrivals/exporter-settings";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { Select } from "@/components/ui/field";
import { useTasks } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";

/** The settings that point an OpenTelemetry exporter at a task. */
export function LiveTraffic() {
  const tasks = useTasks().data?.flatMap(({ task, simulated }) => (simulated ? [] : task));
  const [chosen, choose] = useUrlFilters(["task"]);
  if (!tasks) return null;
  const task = tasks.find((it) => it === chosen.task) ?? tasks[0];
  const description = "With OpenTelemetry, GenAI spans become cases and evaluation events become verdicts.";
  if (!task) return <Card title="Live traffic" description={`${description} Make a task to get its address.`} />;
  return (
    <Card
      title="Live traffic"
      description={`${description} Give your exporter these settings, with a key of kind pipeline.`}
      actions={
        <Select
          aria-label="Where the traffic goes"
          className="w-48"
          value={task}
          options={tasks}
          onChange={({ target }) => choose({ task: target.value })}
        />
      }
    >
      <CodeBlock label="Exporter settings">{exporterSettings(task)}</CodeBlock>
    </Card>
  );
}
