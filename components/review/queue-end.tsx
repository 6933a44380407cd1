import { CircleCheck, Hourglass } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { QueryView } from "@/components/ui/query-view";
import { taskPath } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { Leftovers } from "./leftovers";

/** Says "all done" only when no case needs anyone's label, and goes on by itself when one comes free. */
export function QueueEnd({ task, onMore, undo }: { task: string | undefined; onMore: () => void; undo: ReactNode }) {
  const can = useCan();
  const query = useApiQuery("GET /review/queues", { task }, { refetchInterval: 10_000, staleTime: 0 });
  const data = query.isFetchedAfterMount ? query.data : undefined;
  const more = data?.queues.some(({ available }) => available > 0);
  useEffect(() => {
    if (more) onMore();
  }, [more, onMore]);

  return (
    <Card>
      <QueryView query={{ ...query, data: more ? undefined : data }}>
        {({ queues }) => (
          <EmptyState
            icon={queues.length ? Hourglass : CircleCheck}
            title={queues.length ? "Nothing more for you right now" : "All done"}
            action={
              <>
                {undo}
                <ButtonLink href="/review">Your queues</ButtonLink>
                {task && can("read") && (
                  <ButtonLink variant="primary" href={taskPath(task)}>
                    See the rates
                  </ButtonLink>
                )}
              </>
            }
          >
            {queues.length ? <Leftovers {...{ queues, task }} /> : "No case is waiting for a label."}
          </EmptyState>
        )}
      </QueryView>
    </Card>
  );
}
