"use client";

import { paramsOf, type Subject } from "@/components/evaluators/methods/subject";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { QueryView } from "@/components/ui/query-view";
import { WordDiff } from "@/components/ui/word-diff";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatMoney, plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { useImprovement } from "@/lib/queries/workbench";
import type { JudgeMethod } from "@/lib/schemas/method";
import type { CheckScore, ImprovementView } from "@/lib/schemas/workbench";
import { ImproveDialog } from "./improve-dialog";

type Props = Subject & { improvement: ImprovementView };

const OUTCOMES = {
  kept: { tone: "good", words: "Kept" },
  dropped: { tone: "neutral", words: "No better" },
  untried: { tone: "neutral", words: "Not yet checked" },
  unusable: { tone: "warn", words: "No new prompt" },
} as const;

const spent = ({ costUsd, capUsd }: ImprovementView) => `${formatMoney(costUsd)} of ${formatMoney(capUsd)} spent`;

const change = (before: CheckScore, after: CheckScore) =>
  `Catches ${after.caught} of ${plural(after.failures, "failure")}, from ${before.caught}. ` +
  `Passes ${after.passed} of ${plural(after.good, "good case")}, from ${before.passed}.`;

function activity({ progress, rounds, maxRounds }: ImprovementView) {
  if (!progress) return "Starting";
  const cases = `${progress.done} of ${plural(progress.total, "case")}`;
  if (progress.stage === "judging") return `Finding the mistakes of the best prompt so far: ${cases}`;
  if (progress.stage === "checking") return `Round ${rounds.length} of ${maxRounds}. Checking the new prompt: ${cases}`;
  return "Rewriting the prompt";
}

function Running({ improvement, ...subject }: Props) {
  const stop = useApiMutation(() => api("DELETE /tasks/{task}/runnables/{id}/improvement", paramsOf(subject)), {
    toastError: true,
  });
  const { progress } = improvement;
  return (
    <div className="flex items-end gap-4">
      <div className="min-w-0 flex-1 space-y-2">
        <p className="tabular-nums">
          {activity(improvement)} · {spent(improvement)}
        </p>
        <Progress label="Progress of this step" value={progress?.total ? progress.done : null} max={progress?.total} />
      </div>
      {useCan()("evaluators.run") && (
        <Button pending={stop.isPending} onClick={() => stop.mutate()}>
          Stop
        </Button>
      )}
    </div>
  );
}

function Result({ task, runnable, improvement }: Props) {
  const { best, status, ending } = improvement;
  const found = best.id !== runnable.id;
  const href = withQuery(taskPath(task.task, "evaluators", best.id), { against: runnable.key });
  return (
    <Notice
      tone={found ? "good" : status === "stopped" ? "warn" : "neutral"}
      title={found ? `The best prompt is in ${evaluatorName(best.key)}` : "No better prompt was found"}
      action={
        found && (
          <ButtonLink variant="primary" href={href}>
            Open the new draft
          </ButtonLink>
        )
      }
    >
      {ending} {spent(improvement)}.
    </Notice>
  );
}

function Rounds({ task, improvement: { rounds } }: Props) {
  if (!rounds.length) return null;
  return (
    <ol aria-label="Rounds" className="divide-y rounded-lg border">
      {rounds.map(({ outcome, draft, read, before, after, problem, promptBefore, prompt }, at) => (
        <li key={at} className="space-y-2 p-3 wrap-anywhere">
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            {draft === null ? (
              <span className="font-medium">Round {at + 1}</span>
            ) : (
              <Link className="link font-medium" href={taskPath(task.task, "evaluators", draft)}>
                Round {at + 1}
              </Link>
            )}
            <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].words}</Badge>
            <span className="text-muted">
              It read {plural(read, "mistake")}. {before && after ? change(before, after) : problem}
            </span>
          </div>
          {prompt !== null && (
            <div tabIndex={0} className="bg-subtle/60 max-h-56 overflow-y-auto rounded-lg px-3 py-2">
              <WordDiff before={promptBefore} after={prompt} />
            </div>
          )}
        </li>
      ))}
    </ol>
  );
}

/** "Improve it": its offer, its progress, and each round's change to the prompt. */
export function ImproveCard({ method, offered, ...subject }: Subject & { method: JudgeMethod; offered: boolean }) {
  const query = useImprovement(subject.task.task, subject.runnable.id);
  const may = useCan()("evaluators.run") && offered;
  return (
    <QueryView query={query} loading={null}>
      {({ improvement }) => {
        if (!improvement && !may) return null;
        const running = improvement?.status === "running";
        return (
          <Card
            title="Let a model improve the prompt"
            description="It reads the mistakes on half of the working labels and proposes a new prompt, which is kept only if it does better on the other half."
            actions={may && !running && <ImproveDialog {...subject} method={method} />}
          >
            {improvement && (
              <div className="space-y-4">
                {running ? (
                  <Running {...subject} improvement={improvement} />
                ) : (
                  <Result {...subject} improvement={improvement} />
                )}
                <Rounds {...subject} improvement={improvement} />
              </div>
            )}
          </Card>
        );
      }}
    </QueryView>
  );
}
