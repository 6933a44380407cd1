import Link from "next/link";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code, CodeBlock } from "@/components/ui/code";
import { DescriptionList } from "@/components/ui/description-list";
import { Time } from "@/components/ui/time";
import { formatCount } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import type { CheckMethod, JudgeMethod } from "@/lib/schemas/method";
import type { Subject } from "./subject";
import { CHECKS, methodName } from "./wording";

function judgeItems(task: string, method: JudgeMethod) {
  const { rubric } = method;
  const rubricLink = rubric && (
    <Link
      className="link"
      href={withQuery(taskPath(task, "evaluators", "rubrics", rubric.ref), { version: rubric.version })}
    >
      {rubric.ref}, version {rubric.version}
    </Link>
  );
  return [
    { term: "Model", value: methodName(method) },
    { term: "Rubric", value: rubricLink ?? "None" },
    { term: "Temperature", value: method.temperature ?? "The endpoint's own" },
    { term: "Reply", value: `At most ${formatCount(method.maxTokens)} tokens` },
  ];
}

function checkItems({ kind, evidenceRef, field, ...settings }: CheckMethod) {
  return [
    { term: "Check", value: `${CHECKS[kind].label}. ${CHECKS[kind].description}` },
    { term: "Reads", value: evidenceRef ? <Code>{evidenceRef}</Code> : "The output" },
    { term: "Field", value: field && <Code>{field}</Code> },
    { term: "Text", value: "value" in settings && <Code>{settings.value}</Code> },
    {
      term: "forbid" in settings && settings.forbid ? "Must not match" : "Must match",
      value: "pattern" in settings && <Code>{settings.pattern}</Code>,
    },
    { term: "At least", value: "min" in settings && settings.min },
    { term: "At most", value: "max" in settings && settings.max },
    { term: "Letter case", value: "ignoreCase" in settings && settings.ignoreCase && "Ignored" },
  ];
}

export function MethodCard({ task, runnable: { key, status, method, configDigest, createdAt } }: Subject) {
  const text =
    ("prompt" in method && method.prompt) ||
    ("values" in method && method.values.join("\n")) ||
    ("schema" in method && JSON.stringify(method.schema, null, 2));
  const calibration = method.kind === "judge" && status === "registered" && (
    <ButtonLink href={taskPath(task.task, "graders", key)}>Its calibration</ButtonLink>
  );
  return (
    <Card title="Method" description="All of this belongs to the version, and cannot change." actions={calibration}>
      <div className="grid items-start gap-x-8 gap-y-4 lg:grid-cols-2">
        <DescriptionList
          items={[
            ...(method.kind === "judge" ? judgeItems(task.task, method) : checkItems(method)),
            { term: "Written", value: <Time value={createdAt} format="full" /> },
            { term: "Digest", value: <Code title={configDigest}>{configDigest.slice(0, 16)}</Code> },
          ]}
        />
        {text && <CodeBlock label={method.kind === "judge" ? "Prompt" : CHECKS[method.kind].label}>{text}</CodeBlock>}
      </div>
    </Card>
  );
}
