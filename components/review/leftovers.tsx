import { Button } from "@/components/ui/button";
import { plural } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { Queue } from "@/lib/schemas/review";

interface Props {
  queues: Queue[];
  task: string | undefined;
  onRestored?: () => void;
}

/** The cases that still need a label and that this person is not being served, and why. */
export function Leftovers({ queues, task, onRestored }: Props) {
  const restore = useApiMutation(() => api("POST /review/restore-skipped", { task }), {
    toastError: true,
    onSuccess: onRestored,
  });
  const [skipped, held, forOthers] = (["skipped", "heldByOthers", "forOthers"] as const).map((count) =>
    queues.reduce((sum, queue) => sum + queue[count], 0),
  );
  return (
    <div className="text-muted space-y-1 empty:hidden">
      {!!held && <p>Others hold {plural(held, "case")}, which may come back to the queue.</p>}
      {!!forOthers && <p>{plural(forOthers, "case needs", "cases need")} a label from someone else.</p>}
      {!!skipped && (
        <p>
          You skipped {plural(skipped, "case")}.{" "}
          <Button size="sm" pending={restore.isPending} onClick={() => restore.mutate()}>
            Bring back
          </Button>
        </p>
      )}
    </div>
  );
}
