"use client";

import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Notice } from "@/components/ui/notice";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useCan } from "@/lib/queries/me";
import { MoreLabelsButton } from "./more-labels-button";
import type { View } from "./view";

/** For a judge whose figures rest on labels that it may have seen: why that is not enough, and the ways out. */
export function FreshLabelsNotice({ view }: { view: View }) {
  const { task, judge, bars } = view;
  const can = useCan();
  return (
    <Notice
      tone="warn"
      title="Possibly tuned to these labels"
      action={
        <div className="flex flex-wrap gap-2">
          <MoreLabelsButton view={view} label="Label fresh cases" />
          {judge.canAttest && can("gold.manage") && (
            <ConfirmDialog
              trigger={<Button size="sm">It never saw them</Button>}
              title={`Attest that ${evaluatorName(judge.key)} never saw these labels`}
              description="Say so only if no one used them to write its prompt, train it, set its threshold or choose it. They will then count for it. Your word goes in the ledger, and cannot be taken back."
              confirm="Attest"
              reason="How do you know?"
              success="Attested. The earlier labels now count."
              onConfirm={(reason) => api("POST /tasks/{task}/attestations", { task, evaluator: judge.key, reason })}
            />
          )}
        </div>
      }
    >
      {plural(judge.olderGold, "label")} came before this judge did, and a judge can look far better than it is on
      labels that it was built from. To meet the bar it needs at least {bars.minLabels} new ones, on cases that it has
      judged.
    </Notice>
  );
}
