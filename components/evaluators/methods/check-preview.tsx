"use client";

import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { QueryView } from "@/components/ui/query-view";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { paramsOf, type Subject } from "./subject";

/** What an exact check makes of the newest cases, which shows a wrong pattern or pointer before it blocks anything. */
export function CheckPreview(subject: Subject) {
  const { task, runnable } = subject;
  const query = useApiQuery("GET /tasks/{task}/runnables/{id}/preview", paramsOf(subject));
  const fails = runnable.status === "registered" && (
    <ButtonLink href={withQuery(taskPath(task.task, "cases"), { evaluator: runnable.key, verdict: "fail" })}>
      All that it has failed
    </ButtonLink>
  );
  return (
    <QueryView query={query}>
      {({ tried, notPassed }) => (
        <Card
          title={
            tried
              ? `It passes ${tried - notPassed.length} of the newest ${plural(tried, "case")}`
              : "No case to try it on"
          }
          description={
            tried ? "Worked out just now, and stored nowhere." : "Send some cases, and its results show here."
          }
          actions={fails}
        >
          {notPassed.length > 0 && (
            <ul aria-label="Not passed" tabIndex={0} className="max-h-72 divide-y overflow-y-auto rounded-lg border">
              {notPassed.map(({ id, verdict, reason }) => (
                <li key={id} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2 wrap-anywhere">
                  <VerdictBadge verdict={verdict} />
                  <Link className="link font-medium" href={taskPath(task.task, "cases", id)}>
                    {id}
                  </Link>
                  <span className="text-muted">{reason}</span>
                </li>
              ))}
            </ul>
          )}
        </Card>
      )}
    </QueryView>
  );
}
