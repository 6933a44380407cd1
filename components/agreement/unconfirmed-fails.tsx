"use client";

import { UserPlus } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";

/** Says beside a rate how many of its fails only one person has read. */
export function UnconfirmedFails({ task, property }: { task: string; property: string }) {
  const mayInvite = useCan()("people.manage");
  const counts = useApiQuery("GET /tasks/{task}/unconfirmed-fails", { task }).data?.properties;
  const { waiting = 0, noReader = 0 } = counts?.find((it) => it.property === property) ?? {};
  if (!noReader) {
    return (
      waiting > 0 && (
        <p className="text-muted mt-2">{plural(waiting, "fail waits", "fails wait")} for a second label.</p>
      )
    );
  }
  const invite = (
    <ButtonLink size="sm" icon={UserPlus} href="/settings/people">
      Invite a reviewer
    </ButtonLink>
  );
  return (
    <Notice
      className="mt-3"
      title={`${plural(noReader, "fail has", "fails have")} no second reviewer`}
      action={mayInvite && invite}
    >
      When one person fails good work by mistake, it counts as a failure that the judge missed, so a judge may catch
      more than is shown. A second reviewer gets these cases to confirm.{!mayInvite && " Ask an admin to invite one."}
    </Notice>
  );
}
