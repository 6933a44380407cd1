"use client";

import { ListChecks, Scale } from "lucide-react";
import { CheckList } from "@/components/governance/check-list";
import { ProposeDialog } from "@/components/governance/propose-dialog";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { QueryView } from "@/components/ui/query-view";
import { Term } from "@/components/ui/term";
import { withQuery } from "@/lib/common/paths";
import { usePreview } from "@/lib/queries/governance";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { Subject } from "./methods/subject";

/** A judge that was just registered is still judging the test set, so its checks change with no act of the reader. */
const REFRESH_MS = 5_000;

/** What stands between a registered judge and blocking authority, by the checks that its motion would run. */
export function SuccessionCard({ task, runnable: { key, identity, training } }: Subject) {
  const can = useCan();
  const proposal = { kind: "succession", candidate: key } as const;
  const preview = usePreview(task.task, proposal, REFRESH_MS);
  const samples = useApiQuery("GET /tasks/{task}/samples", { task: task.task }).data;
  const queued = samples?.properties.find(({ property }) => property === identity.property)?.queued;
  return (
    <QueryView query={preview}>
      {({ eligible, checks }) => (
        <Card
          title={eligible ? "It has the evidence for a handoff" : "Its fails stop nothing yet"}
          description={
            <>
              After a <Term id="handoff">handoff</Term>, which the governors approve, a case that it fails is stopped.{" "}
              {task.policy.freshGold && (
                <>
                  Only <Term id="fresh">fresh labels</Term> count for that: the test set,{" "}
                  {training && "those that its training left out, "}and those given since this version was registered.
                </>
              )}
            </>
          }
          actions={
            <>
              {!eligible && !!queued && can("review.label") && (
                <ButtonLink icon={ListChecks} href={withQuery("/review/label", { task: task.task })}>
                  Label {queued} queued
                </ButtonLink>
              )}
              {eligible && can("motions.propose") && (
                <ProposeDialog
                  task={task.task}
                  proposal={proposal}
                  trigger={
                    <Button variant="primary" icon={Scale}>
                      Propose it
                    </Button>
                  }
                />
              )}
            </>
          }
        >
          <CheckList checks={checks} />
        </Card>
      )}
    </QueryView>
  );
}
