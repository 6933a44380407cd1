"use client";

import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { taskPath } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { STANDING } from "@/lib/rules/governance/wording";
import type { TaskDetail } from "@/lib/schemas/task";
import { MendingDialog } from "./mending-dialog";

type Declared = TaskDetail["evaluators"][number];

/** The latest version of a blocking exact check that was declared after it. */
const nextVersionOf = ({ evaluators }: TaskDetail, check: Declared) =>
  check.technique === "deterministic" && check.authority === "blocking"
    ? evaluators
        .slice(evaluators.indexOf(check) + 1)
        .findLast((it) => it.technique === check.technique && it.property === check.property)
    : undefined;

/** Retires an advisory evaluator, or replaces a blocking exact check by its next version. Nothing for any other. */
export function RetireButton({ task, evaluator }: { task: TaskDetail; evaluator: Declared }) {
  const next = nextVersionOf(task, evaluator);
  if (!useCan()("tasks.edit") || task.status !== "active" || task.archived) return null;
  if (!next && evaluator.authority !== "advisory") return null;
  const name = evaluatorName(evaluator);
  const fields = { evaluator: evaluator.key, successor: next?.key };
  const [act, done] = next
    ? [`Replace ${name} by ${evaluatorName(next)}`, `Replaced ${name}`]
    : [`Retire ${name}`, `Retired ${name}`];
  return (
    <MendingDialog
      title={`${act}?`}
      trigger={
        <Button size="sm" aria-label={act}>
          {next ? "Replace" : "Retire"}
        </Button>
      }
      task={task.task}
      act={{ kind: "retire", ...fields }}
      confirm={next ? "Replace it" : "Retire it"}
      success={done}
      send={(reason) => api("POST /tasks/{task}/retirements", { task: task.task, ...fields, reason })}
    />
  );
}

/** A fallback brings a replaced judge back only if it still meets the bar. */
function KeepOrRetire({ task, judge }: { task: string; judge: string }) {
  const health = useApiQuery("GET /tasks/{task}/health", { task }).data;
  const status = health?.graders.find(({ key }) => key === judge)?.status;
  if (!status) return "Retire it to close its alerts.";
  if (status !== "meets")
    return `It ${STANDING[status]}, so a fallback would not bring it back. Retire it to close its alerts.`;
  return (
    <>
      It still meets the bar. Keep it to{" "}
      <Link className="link" href={taskPath(task, "governance")}>
        fall back
      </Link>{" "}
      on, or retire it to close its alerts.
    </>
  );
}

/** Offers to retire each judge that a handoff has replaced, and to replace each exact check that has a newer version. */
export function RetirementOffers({ task }: { task: TaskDetail }) {
  if (!useCan()("tasks.edit") || task.archived) return null;
  return task.evaluators.map((evaluator) => {
    const [name, next] = [evaluatorName(evaluator), nextVersionOf(task, evaluator)];
    const action = <RetireButton task={task} evaluator={evaluator} />;
    if (next) {
      return (
        <Notice key={evaluator.key} title={`${name} still stops the cases that it fails`} action={action}>
          A newer version, {evaluatorName(next)}, is declared. Replace the old one when you are ready.
        </Notice>
      );
    }
    return (
      evaluator.authority === "advisory" &&
      task.replaced.includes(evaluator.key) && (
        <Notice key={evaluator.key} title={`Another judge has taken over from ${name}`} action={action}>
          <KeepOrRetire task={task.task} judge={evaluator.key} />
        </Notice>
      )
    );
  });
}
