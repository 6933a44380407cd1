"use client";

import { ArrowRight, UserCheck } from "lucide-react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { withQuery } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { uncheckedSentence } from "@/lib/rules/release/wording";
import type { ReleaseReport } from "@/lib/schemas/suite";

/** Sends the trials that only a judge has failed to people, whose labels then decide them. */
export function CheckFails({ report }: { report: ReleaseReport }) {
  const { task, unchecked } = report;
  const can = useCan();
  const ask = useApiMutation(
    async () => {
      for (const { property, cases } of unchecked.filter((it) => it.cases.length))
        await api("POST /tasks/{task}/handpicks", { task, cases, properties: [property] });
    },
    { toastError: true, success: "They are in the review queue" },
  );
  const sentence = uncheckedSentence(report);
  if (!sentence) return null;
  const action = ask.isSuccess ? (
    <ButtonLink icon={ArrowRight} href={withQuery("/review/label", { task })}>
      Go to the queue
    </ButtonLink>
  ) : (
    <Button icon={UserCheck} pending={ask.isPending} onClick={() => ask.mutate()}>
      Ask people to check them
    </Button>
  );
  return (
    <Notice title="Some of these fails may be false alarms" action={can("samples.draw") && action}>
      {sentence}
    </Notice>
  );
}
