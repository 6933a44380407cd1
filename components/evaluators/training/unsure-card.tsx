"use client";

import { Hand } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Term } from "@/components/ui/term";
import { plural } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import { paramsOf, type Subject } from "../methods/subject";

/** Offers to queue the unlabelled cases that a classifier is least sure of. With none, it shows nothing. */
export function UnsureCard(subject: Subject) {
  const cases = useApiQuery("GET /tasks/{task}/runnables/{id}/unsure", paramsOf(subject)).data?.cases ?? [];
  const pick = useApiMutation(
    () =>
      api("POST /tasks/{task}/handpicks", {
        task: subject.task.task,
        cases: cases.map(({ id }) => id),
        properties: [subject.runnable.identity.property],
      }),
    { toastError: true, success: ({ queued }) => `Queued ${plural(queued, "case")} for review` },
  );
  if (!cases.length) return null;
  return (
    <Card
      title="Teach the next version"
      description={
        <>
          Labels teach most on the cases that it is least sure of. They are <Term id="handPicked">hand-picked</Term>, so
          they count toward no rate.
        </>
      }
      actions={
        <Button icon={Hand} pending={pick.isPending} onClick={() => pick.mutate()}>
          Queue {plural(cases.length, "case")}
        </Button>
      }
    />
  );
}
