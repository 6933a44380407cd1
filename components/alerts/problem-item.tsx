"use client";

import clsx from "clsx";
import { ArrowRight, Check, CircleAlert, CircleCheck, CirclePause, TriangleAlert } from "lucide-react";
import { Fragment } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { InBatches } from "@/components/ui/in-batches";
import { Link } from "@/components/ui/link";
import { SimulatedMark } from "@/components/ui/simulated-mark";
import { Time } from "@/components/ui/time";
import { formatCount } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import {
  CLASSES_NAMED,
  describeProblem,
  inClasses,
  SUSPENDED,
  type Problem,
  type Symptom,
} from "@/lib/rules/monitors/problems";
import type { Alert } from "@/lib/schemas/alert";
import { MuteDialog } from "./mute-button";

const SEVERITIES = {
  critical: { icon: CircleAlert, color: "text-bad", label: "Critical" },
  warning: { icon: TriangleAlert, color: "text-warn", label: "Warning" },
  closed: { icon: CircleCheck, color: "text-muted", label: "Closed" },
};

/** Each class opens the cases behind its alert. */
function SymptomLine({ says, classes }: Symptom) {
  const rest = classes.length - CLASSES_NAMED;
  return (
    <p>
      {says}
      {inClasses(classes.length)}
      {classes.slice(0, CLASSES_NAMED).map((alert, at) => (
        <Fragment key={alert.id}>
          {at > 0 && (at === classes.length - 1 ? " and " : ", ")}
          <Link className="link underline" href={alert.nextStep.href} title={alert.message}>
            {alert.class}
          </Link>
        </Fragment>
      ))}
      {rest > 0 && ` and ${formatCount(rest)} more`}.
    </p>
  );
}

function EachAlert({ alerts }: { alerts: Alert[] }) {
  return (
    <details className="mt-1 text-xs">
      <summary className="text-muted hover:text-fg w-fit cursor-pointer py-1">
        Its {formatCount(alerts.length)} alerts, with their figures
      </summary>
      <InBatches items={alerts} size={20}>
        {(shown) => (
          <dl className="mt-1 space-y-2 border-l pl-3">
            {shown.map(({ id, title, message, nextStep, closedAt }) => (
              <div key={id}>
                <dt className="font-medium">{title}</dt>
                <dd className="text-muted">
                  {message}{" "}
                  {!closedAt && (
                    <Link className="link underline" href={nextStep.href}>
                      {nextStep.label}
                    </Link>
                  )}
                </dd>
              </div>
            ))}
          </dl>
        )}
      </InBatches>
    </details>
  );
}

function Actions({ id, task, evaluator, mutable, acknowledged, nextStep }: Alert) {
  const manages = useCan()("alerts.manage");
  const acknowledge = useApiMutation(
    () => api("POST /tasks/{task}/alerts/{alert}/problem/acknowledgement", { task, alert: id }),
    { toastError: true },
  );
  return (
    <div className="flex flex-wrap gap-1">
      <ButtonLink size="sm" href={nextStep.href} icon={ArrowRight}>
        {nextStep.label}
      </ButtonLink>
      {manages && !acknowledged && (
        <Button
          size="sm"
          variant="ghost"
          icon={Check}
          title="Tell the others that you are on it"
          pending={acknowledge.isPending}
          onClick={() => acknowledge.mutate()}
        >
          Acknowledge
        </Button>
      )}
      {manages && mutable && evaluator && <MuteDialog size="sm" variant="ghost" task={task} evaluator={evaluator} />}
    </div>
  );
}

/** The alerts that share a cause, as one row. */
export function ProblemItem({ problem, showTask }: { problem: Problem; showTask: boolean }) {
  const { worst, alerts } = problem;
  const { task, evaluator, acknowledged, closedAt } = worst;
  const { title, message, symptoms } = describeProblem(problem);
  const openedAt = alerts.map((it) => it.openedAt).sort()[0]!;
  const { icon: Icon, color, label } = SEVERITIES[closedAt ? "closed" : worst.severity];
  return (
    <li className="flex gap-3 px-4 py-3.5 sm:px-5">
      <Icon
        role="img"
        aria-label={label}
        className={clsx("mt-0.5 size-4 shrink-0", acknowledged ? "text-muted" : color)}
      />
      <div className="flex min-w-0 flex-1 flex-wrap items-start justify-between gap-x-6 gap-y-2">
        <div className="max-w-3xl min-w-0 flex-1 basis-80 wrap-anywhere">
          <p className="font-medium">
            {showTask ? (
              <Link className="hover:underline" href={withQuery(taskPath(task, "drift"), { evaluator })}>
                {title}
              </Link>
            ) : (
              title
            )}
          </p>
          <div className="text-muted">
            <p>{message}</p>
            {symptoms.map((symptom) => (
              <SymptomLine key={symptom.says} {...symptom} />
            ))}
          </div>
          {worst.suspended && (
            <p className="mt-1">
              <CirclePause aria-hidden className="text-bad mr-1 inline size-3.5 align-[-0.125em]" />
              {SUSPENDED}{" "}
              <Link className="link underline" href={taskPath(task, "governance")}>
                See the options
              </Link>
            </p>
          )}
          <p className="text-muted mt-1 text-xs">
            {showTask && (
              <>
                <Link className="link" href={taskPath(task, "drift")}>
                  {task}
                </Link>{" "}
                <SimulatedMark task={task} />
                {" · "}
              </>
            )}
            Opened <Time value={openedAt} />
            {acknowledged && ` · Acknowledged by ${acknowledged.by}`}
            {closedAt && (
              <>
                {" · Closed "}
                <Time value={closedAt} />
              </>
            )}
          </p>
          {alerts.length > 1 && <EachAlert alerts={alerts} />}
        </div>
        {!closedAt && <Actions {...worst} />}
      </div>
    </li>
  );
}
