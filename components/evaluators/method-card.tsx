import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code, CodeBlock } from "@/components/ui/code";
import { DescriptionList } from "@/components/ui/description-list";
import { Time } from "@/components/ui/time";
import { taskPath } from "@/lib/common/paths";
import { screenOf } from "./methods";
import type { Subject } from "./methods/subject";

export function MethodCard({ task, runnable: { key, status, method, configDigest, createdAt } }: Subject) {
  const screen = screenOf(method);
  const long = screen.longText?.(method);
  const calibration = screen.needsGold && status === "registered" && (
    <ButtonLink href={taskPath(task.task, "judges", key)}>Its calibration</ButtonLink>
  );
  return (
    <Card title="Method" description="All of this belongs to the version, and cannot change." actions={calibration}>
      <div className="grid items-start gap-x-8 gap-y-4 lg:grid-cols-2">
        <DescriptionList
          items={[
            ...screen.details(method, task.task),
            { term: "Key, for programs", value: <Code>{key}</Code> },
            { term: "Written", value: <Time value={createdAt} format="full" /> },
            { term: "Digest", value: <Code title={configDigest}>{configDigest.slice(0, 16)}</Code> },
          ]}
        />
        {long && <CodeBlock label={long.label}>{long.text}</CodeBlock>}
      </div>
    </Card>
  );
}
