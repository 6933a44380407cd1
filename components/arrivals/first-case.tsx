"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useEffect, useState } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Segmented } from "@/components/ui/choice";
import { Code, CodeBlock } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { TaskDetail } from "@/lib/schemas/task";
import { exporterSettings } from "./exporter-settings";
import { snippetsFor } from "./snippets";

const WAYS = ["Python", "TypeScript", "curl", "OpenTelemetry"] as const;
const POLL_MS = 3_000;

/** On a task with no cases: how to send the first, and word of it once it has come. */
export function FirstCase({ task: name }: { task: string }) {
  const client = useQueryClient();
  const [wasEmpty, setWasEmpty] = useState(false);
  const { data: task } = useApiQuery(
    "GET /tasks/{task}",
    { task: name },
    { refetchInterval: ({ state }) => (state.data?.caseCount === 0 ? POLL_MS : false) },
  );
  const isEmpty = task?.caseCount === 0;
  if (isEmpty && !wasEmpty) setWasEmpty(true);
  const hasArrived = wasEmpty && !isEmpty;
  useEffect(() => {
    if (hasArrived) void client.invalidateQueries();
  }, [hasArrived, client]);

  if (isEmpty) return <Snippets task={task} />;
  if (!hasArrived) return null;
  const action = <ButtonLink href={taskPath(name, "cases")}>See the cases</ButtonLink>;
  return <Notice tone="good" role="status" title="The first case has arrived" action={action} />;
}

function Snippets({ task: { task, evaluators } }: { task: TaskDetail }) {
  const can = useCan();
  const [way, setWay] = useState<(typeof WAYS)[number]>("Python");
  const judge = evaluators.findLast(({ technique }) => technique !== "human")?.key;
  const snippets = snippetsFor(location.origin, task, judge ?? `${evaluators[0]!.property}:llm_judge:v1`);
  const importLink = (
    <ButtonLink icon={Upload} href={withQuery("/import", { task })}>
      Import a file
    </ButtonLink>
  );
  const keysLink = (
    <Link href="/settings/keys" className="text-accent underline">
      Make one under API keys.
    </Link>
  );
  return (
    <Card
      title="Send the first case"
      description={
        <>
          A program needs a key of kind <Code>pipeline</Code>. {can("keys.manage") ? keysLink : "Ask an admin for one."}
        </>
      }
      actions={can("imports.run") && importLink}
    >
      <div className="space-y-3">
        <Segmented
          label="Send with"
          value={way}
          onChange={setWay}
          options={WAYS.map((it) => ({ value: it, label: it }))}
        />
        <CodeBlock label="Snippet">{way === "OpenTelemetry" ? exporterSettings(task) : snippets[way]}</CodeBlock>
        <p className="text-muted">Waiting for the first case. This page will notice when it arrives.</p>
      </div>
    </Card>
  );
}
