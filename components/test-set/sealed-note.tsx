import { Notice } from "@/components/ui/notice";
import { Term } from "@/components/ui/term";
import { formatCount } from "@/lib/common/format";

/** Says why a figure's link opens fewer cases than it counts. */
export function SealedNote({ sealed }: { sealed: number }) {
  if (!sealed) return null;
  return (
    <Notice>
      The <Term id="heldOut">test set</Term> holds {formatCount(sealed)} of these labelled cases. Their labels show only
      in totals, so links, charts over time and narrower filters leave them out.
    </Notice>
  );
}
