import { Time } from "@/components/ui/time";
import type { TaskHealth } from "@/lib/schemas/dashboard";

/** Who answers for a task, and when they must next look at it. */
export function ReviewNote({ health: { owner, reviewDueAt, reviewOverdue } }: { health: TaskHealth }) {
  return (
    <>
      {owner ? `Owner: ${owner}` : "No owner named"}
      {" · "}
      {reviewDueAt ? (
        <span className={reviewOverdue ? "text-warn font-medium" : undefined}>
          {reviewOverdue ? "Review overdue since " : "Next review due "}
          <Time value={reviewDueAt} format="day" />
        </span>
      ) : (
        "No review scheduled"
      )}
    </>
  );
}
