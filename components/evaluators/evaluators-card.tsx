"use client";

import { Plus } from "lucide-react";
import { AuthorityBadge } from "@/components/calibration/authority-badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { InBatches } from "@/components/ui/in-batches";
import { Link } from "@/components/ui/link";
import { StatusBadge } from "@/components/ui/status-badge";
import { Term } from "@/components/ui/term";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useCalibration } from "@/lib/queries/calibration";
import { useCan } from "@/lib/queries/me";
import { isJudge } from "@/lib/rules/evaluators";
import type { Status } from "@/lib/schemas/calibration";
import type { RunnableView } from "@/lib/schemas/runnable";
import type { TaskDetail } from "@/lib/schemas/task";
import { methodName } from "./methods";
import { RunState } from "./run-state";
import { authorityWords, scheduleWords, TECHNIQUES } from "./wording";

type Declared = TaskDetail["evaluators"][number];

const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });

function summary({ evaluators }: TaskDetail) {
  const blocking = evaluators.filter((it) => it.authority === "blocking" && !it.suspended);
  const count = (noun: string, test: (it: Declared) => boolean) =>
    blocking.some(test) &&
    (blocking.filter(test).length > 1 ? `any of ${plural(blocking.filter(test).length, noun)}` : `the ${noun}`);
  const who = [
    blocking.some((it) => it.technique === "human") && "people",
    count("exact check", (it) => it.technique === "deterministic"),
    count("judge", isJudge),
  ].filter((words) => words !== false);
  return (
    <>
      An <Term id="evaluator">evaluator</Term> passes or fails each case.{" "}
      {who.length ? `Here a fail from ${EITHER.format(who)} stops the case's ` : "Here no fail stops a case's "}
      <Term id="action">action</Term>.
    </>
  );
}

function hrefOf(task: string, evaluator: Declared, runnable?: RunnableView) {
  if (runnable) return taskPath(task, "evaluators", runnable.id);
  if (isJudge(evaluator)) return taskPath(task, "judges", evaluator.key);
  if (evaluator.technique === "human") return taskPath(task, "agreement");
  return withQuery(taskPath(task, "cases"), { evaluator: evaluator.key });
}

function Row(props: { task: string; evaluator: Declared; runnable?: RunnableView; status?: Status }) {
  const { task, evaluator, runnable, status } = props;
  const elsewhere = evaluator.technique === "human" ? "In the review queue" : "Verdicts are sent from outside";
  return (
    <li className="grid items-center gap-x-6 gap-y-1 px-4 py-3 sm:px-5 md:grid-cols-[5fr_4fr_4fr]">
      <div className="min-w-0 wrap-anywhere">
        <Link className="link font-medium" href={hrefOf(task, evaluator, runnable)}>
          {evaluatorName(evaluator)}
        </Link>
        <div className="text-muted text-xs">
          {TECHNIQUES[evaluator.technique]}, on the {evaluator.target}
          {runnable && ` · ${methodName(runnable.method)}`}
        </div>
      </div>
      <div>
        <div>{authorityWords(evaluator)}</div>
        <div className="text-muted text-xs">{runnable ? scheduleWords(runnable) : elsewhere}</div>
      </div>
      <div className="flex flex-wrap gap-1.5 empty:hidden md:justify-end">
        {runnable && <RunState runnable={runnable} />}
        {status && <StatusBadge status={status} />}
        {evaluator.suspended && <AuthorityBadge judge={evaluator} />}
      </div>
    </li>
  );
}

/** Every evaluator in the declaration, wherever it runs. */
export function EvaluatorsCard({ task, runnables }: { task: TaskDetail; runnables: RunnableView[] }) {
  const judges = useCalibration(task.task).query.data?.evaluators;
  const add = useCan()("evaluators.run") && (
    <ButtonLink variant="primary" icon={Plus} href={taskPath(task.task, "evaluators", "new")}>
      Add an evaluator
    </ButtonLink>
  );
  return (
    <Card flush title="Evaluators" description={summary(task)} actions={add}>
      <InBatches items={task.evaluators} size={40} className="m-3 sm:mx-5">
        {(shown) => (
          <ul aria-label="Evaluators" className="divide-y">
            {shown.map((evaluator) => (
              <Row
                key={evaluator.key}
                task={task.task}
                evaluator={evaluator}
                runnable={runnables.find(({ key, status }) => key === evaluator.key && status === "registered")}
                status={judges?.find(({ key }) => key === evaluator.key)?.status}
              />
            ))}
          </ul>
        )}
      </InBatches>
    </Card>
  );
}
