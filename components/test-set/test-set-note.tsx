"use client";

import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Term } from "@/components/ui/term";
import { formatCount, formatPercent, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { SUGGESTED_HOLDOUT_SHARE } from "@/lib/schemas/policy";

/** Tells the writer of a draft which labels will test it, and how many are missing. */
export function TestSetNote({ task, property }: { task: string; property: string }) {
  const { data } = useApiQuery("GET /tasks/{task}/test-set", { task, property });
  if (!data) return null;
  const { share, sealed, needed, assumed, newLabels } = data;
  if (!newLabels) {
    return (
      <Notice title={`A test set of ${plural(sealed, "label")} is kept back`}>
        A draft is tried on the other labels. Once you register it, the <Term id="heldOut">test set</Term> gives its
        rates.
      </Notice>
    );
  }
  return (
    <Notice
      title={sealed ? `The test set has ${plural(sealed, "label")} so far` : "There is no test set yet"}
      action={<ButtonLink href={taskPath(task, "samples")}>Samples</ButtonLink>}
    >
      Labels that a draft was tried on cannot prove it. A judge that catches {formatPercent(assumed.tpr)} of failures
      needs about {formatCount(needed)} that it never saw. With {formatPercent(share || SUGGESTED_HOLDOUT_SHARE)} kept
      back, that takes about {plural(newLabels, "new label")}, and they then test every later version too.
    </Notice>
  );
}
