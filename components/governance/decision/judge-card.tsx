"use client";

import { screenOf } from "@/components/evaluators/methods";
import { TECHNIQUES } from "@/components/evaluators/wording";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { QueryView } from "@/components/ui/query-view";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatDay, formatRate } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useGovernance } from "@/lib/queries/governance";
import { useApiQuery } from "@/lib/queries/hooks";
import { useTask } from "@/lib/queries/task";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";
import type { RunnableView } from "@/lib/schemas/runnable";
import { Mistakes } from "./mistakes";
import { casesHref, type Decision } from "./view";

/** A version's model and prompt cannot change, so today's are those that the evidence measured. */
function RunsHere({ task, runnable: { method } }: { task: string; runnable: RunnableView }) {
  const screen = screenOf(method);
  const long = screen.longText?.(method);
  const text = long && (
    <pre
      tabIndex={0}
      className="bg-subtle/60 max-h-40 overflow-auto rounded-lg border px-3 py-2 text-xs leading-5 whitespace-pre-wrap print:max-h-none"
    >
      {long.text}
    </pre>
  );
  return <DescriptionList items={[...screen.details(method, task), { term: long?.label, value: text }]} />;
}

function RunsElsewhere({ task, judge }: { task: string; judge: string }) {
  const known = useGovernance(task).data?.evaluators.find(({ key }) => key === judge);
  const sameness = known?.configDigest ? (
    <>
      Its verdicts carry a fingerprint of its model and prompt, <Code>{known.configDigest.slice(0, 16)}</Code>. One with
      another fingerprint is refused.
    </>
  ) : (
    "Its verdicts carry no fingerprint of its model and prompt, so a change to either would show only as drift."
  );
  return (
    <DescriptionList
      items={[
        { term: "Model and prompt", value: "It runs outside this console, which has seen neither. Ask the proposer." },
        {
          term: "Declared as",
          value:
            known &&
            `${TECHNIQUES[known.technique]} of the ${known.target}, by “${known.evaluation_basis.ref}”, on ${formatDay(known.registeredAt)}`,
        },
        { term: "If it changes", value: known && sameness },
      ]}
    />
  );
}

/** The judge that a motion would trust: how it did, what it is, and what it gets wrong. */
export function JudgeCard({ motion, judge }: Decision & { judge: JudgeFacts }) {
  const { key, overall } = judge;
  const { minTpr, minTnr } = motion.evidence.basis.policy;
  const task = useTask(motion.task).data;
  const runnables = useApiQuery("GET /tasks/{task}/runnables", { task: motion.task });
  const isDeclared = task?.evaluators.some((it) => it.key === key);
  const record = overall.tpr.estimate !== null && overall.tnr.estimate !== null && (
    <>
      On{" "}
      <Link className="link" href={casesHref(motion, judge, overall.counts)}>
        {formatCount(overall.pairs)} labelled cases
      </Link>{" "}
      it caught {formatRate(overall.tpr, 0, minTpr)} of failures and passed {formatRate(overall.tnr, 0, minTnr)} of good
      work.
    </>
  );
  return (
    <Card
      flush
      title={evaluatorName(key)}
      description={record}
      actions={
        isDeclared && (
          <ButtonLink size="sm" className="print:hidden" href={taskPath(motion.task, "judges", key)}>
            Its page
          </ButtonLink>
        )
      }
    >
      <div className="p-4 sm:px-5">
        <QueryView query={runnables}>
          {(data) => {
            const own = data.runnables.find((it) => it.key === key && ["registered", "undeclared"].includes(it.status));
            return own ? (
              <RunsHere task={motion.task} runnable={own} />
            ) : (
              <RunsElsewhere task={motion.task} judge={key} />
            );
          }}
        </QueryView>
      </div>
      {isDeclared && <Mistakes task={motion.task} judge={judge} />}
    </Card>
  );
}
