"use client";

import { CircleCheck } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { MotionList } from "@/components/governance/motion-list";
import { Card } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Skeleton } from "@/components/ui/query-view";
import { useKeys } from "@/components/ui/use-keys";
import { formatCount, formatList } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { useOverview } from "@/lib/queries/overview";
import { failingChecks, troubledJudges } from "@/lib/rules/dashboards/overview-rows";
import type { Permission } from "@/lib/schemas/roles";
import { DisputeRow, FailingCheckRow, LabelRow, TroubledJudgeRow } from "./waiting-rows";

/** Coming back from a job, the person must not be offered it again. */
const FRESH = { refetchInterval: 30_000, staleTime: 0 };

const DUTIES: [Permission, string][] = [
  ["motions.vote", "motions to vote on"],
  ["review.label", "cases to label"],
  ["gold.manage", "disputes to rule on"],
  ["power.surrender", "judges that need attention"],
];

/** One kind of job. It shows its first few, so that many of one kind do not hide the others. */
function Few<Item>({
  items,
  first,
  kind,
  children,
}: {
  items: Item[];
  first: number;
  kind: string;
  children: (shown: Item[]) => ReactNode;
}) {
  const [count, setCount] = useState(first);
  if (!items.length) return null;
  return (
    <div>
      {children(items.slice(0, count))}
      {items.length > count && (
        <button className="link mx-4 mb-2 py-0.5 text-xs sm:mx-5" onClick={() => setCount(count * 10)}>
          Show more {kind} ({formatCount(items.length - count)} left)
        </button>
      )}
    </div>
  );
}

/** What this person's roles ask of them now, each one click from doing it. It asks the server for nothing else. */
export function WaitingForYou() {
  const [can, router] = [useCan(), useRouter()];
  const review = useApiQuery("GET /review/queues", can("review.label") ? {} : null, FRESH);
  const ruling = useApiQuery("GET /disputes", can("gold.manage") ? {} : null, FRESH);
  const voting = useApiQuery("GET /motions", can("motions.vote") ? { open: true, limit: 500 } : null, FRESH);
  const overview = useOverview(can("power.surrender"));

  const motions = voting.data?.motions.filter(({ awaitsYou }) => awaitsYou) ?? [];
  const queues = review.data?.queues.filter(({ available }) => available > 0) ?? [];
  const disputes = ruling.data?.disputes ?? [];
  const tasks = can("power.surrender") ? (overview.data?.attention ?? []) : [];
  const judges = troubledJudges(tasks, { onlyBlocking: !can("alerts.manage") });
  const checks = failingChecks(tasks);
  const onlyLabels = !can("read") && queues.length > 0;
  useKeys({ enter: onlyLabels && (() => router.push("/review/label")) });

  const duties = DUTIES.filter(([permission]) => can(permission)).map(([, duty]) => duty);
  if (!duties.length) return null;
  const error = review.error ?? ruling.error ?? voting.error;
  const isLoading = [review, ruling, voting, overview].some((query) => query.isLoading);
  const isEmpty = [motions, queues, disputes, judges, checks].every(({ length }) => !length);

  return (
    <Card flush aria-label="Waiting for you" title="Waiting for you">
      <div className="divide-y">
        {error && (
          <div className="p-3">
            <ErrorNotice error={error} />
          </div>
        )}
        <Few items={motions} first={3} kind="motions">
          {(shown) => <MotionList label="Motions to vote on" motions={shown} />}
        </Few>
        {queues.length > 0 && (
          <ul aria-label="Cases to label">
            <LabelRow queues={queues} shortcut={onlyLabels ? "Enter" : undefined} />
          </ul>
        )}
        <Few items={disputes} first={2} kind="disputes">
          {(shown) => (
            <ul aria-label="Disputes to rule on" className="divide-y">
              {shown.map((it) => (
                <DisputeRow key={`${it.task} ${it.property}`} dispute={it} />
              ))}
            </ul>
          )}
        </Few>
        <Few items={judges} first={3} kind="judges">
          {(shown) => (
            <ul aria-label="Judges that need attention" className="divide-y">
              {shown.map((row) => (
                <TroubledJudgeRow key={`${row.task.task} ${row.judge.key}`} row={row} />
              ))}
            </ul>
          )}
        </Few>
        <Few items={checks} first={2} kind="exact checks">
          {(shown) => (
            <ul aria-label="Exact checks that are failing" className="divide-y">
              {shown.map((row) => (
                <FailingCheckRow key={`${row.task.task} ${row.check.key}`} row={row} />
              ))}
            </ul>
          )}
        </Few>
        {isEmpty && isLoading && <Skeleton rows={1} />}
        {isEmpty && !isLoading && !error && (
          <p className="text-muted flex gap-2 px-4 py-3.5 sm:px-5">
            <CircleCheck aria-hidden className="text-good mt-0.5 size-4 shrink-0" />
            Nothing waits for you. This is where you will find {formatList(duties)}.
          </p>
        )}
      </div>
    </Card>
  );
}
