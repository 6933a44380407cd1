"use client";

import { ClipboardCheck } from "lucide-react";
import { AlertGroups, CheckNow } from "@/components/alerts/alert-groups";
import { ReviewNote } from "@/components/monitor/review-note";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Time } from "@/components/ui/time";
import { api } from "@/lib/queries/client";
import { useCan } from "@/lib/queries/me";
import { useUrlFilters } from "@/lib/queries/url";
import type { TaskHealth } from "@/lib/schemas/dashboard";

/** All of a task's alerts, and the periodic review that its policy asks for. */
export function TaskAlerts({ health }: { health: TaskHealth }) {
  const { task, checkedAt } = health;
  const [{ review }, setParams] = useUrlFilters(["review"]);
  const recordReview = useCan()("alerts.manage") && (
    <ConfirmDialog
      title={`Record a review of ${task}`}
      description="It goes into the ledger, and the time to the next review starts again."
      trigger={<Button icon={ClipboardCheck}>Record a review</Button>}
      open={Boolean(review)}
      onOpenChange={(open) => setParams({ review: open ? "1" : null })}
      reason="What you looked at, and what you decided."
      confirm="Record the review"
      onConfirm={(note) => api("POST /tasks/{task}/reviews", { task, note })}
      success="The review is recorded."
    />
  );
  return (
    <AlertGroups
      task={task}
      description={
        <>
          <ReviewNote health={health} />
          {" · "}
          {checkedAt ? (
            <>
              Checked <Time value={checkedAt} />
            </>
          ) : (
            "Not checked yet"
          )}
        </>
      }
      actions={
        <>
          <CheckNow task={task} />
          {recordReview}
        </>
      }
    />
  );
}
