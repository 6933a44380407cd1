import { Checkbox } from "@/components/ui/choice";
import { formatBar, formatPercent } from "@/lib/common/format";
import { SUGGESTED_HOLDOUT_SHARE } from "@/lib/schemas/policy";
import type { TaskDetail } from "@/lib/schemas/task";

type Props = { task?: TaskDetail; checked: boolean; onChange: (checked: boolean) => void };

/** Offers a test set where labels are about to be made. `task` is absent for one that an import will create. */
export function KeepBackCheckbox({ task, checked, onChange }: Props) {
  const share = task?.policy.holdoutShare;
  if (share) return <p className="text-muted">This task keeps {formatBar(share)} of new labels as a test set.</p>;
  return (
    <Checkbox
      label={`Keep ${formatPercent(SUGGESTED_HOLDOUT_SHARE)} back as a test set`}
      hint={
        task?.governed
          ? "This task's policy changes by a motion. Propose the share in Settings."
          : "Those labels show only in totals, so they can test every judge that you write later, with no new labelling."
      }
      disabled={task?.governed}
      checked={checked}
      onChange={({ target }) => onChange(target.checked)}
    />
  );
}
