import { Notice } from "@/components/ui/notice";
import { formatCount } from "@/lib/common/format";

/** Says why a figure's link opens fewer cases than it counts. */
export function SealedNote({ sealed }: { sealed: number }) {
  if (!sealed) return null;
  return (
    <Notice>
      The test set holds {formatCount(sealed)} of these labelled cases. Their labels show only in totals, so links,
      charts over time and narrower filters leave them out.
    </Notice>
  );
}
