import { VerdictBadge } from "@/components/ui/verdict-badge";
import { groupBy } from "@/lib/common/collections";
import { formatCount, plural } from "@/lib/common/format";
import { shortName } from "@/lib/queries/case-filters";
import type { CaseSummary } from "@/lib/schemas/case-list";
import type { TaskDetail } from "@/lib/schemas/task";

/** Past this many, a row counts the verdicts. The case's own page has each one. */
export const MOST_VERDICTS = 6;

const NAMED = 2;

/** A line for each verdict that was given, with how many gave it. The fewer come first, since they are the news. */
export function CountedVerdicts({ task, verdicts }: { task: TaskDetail; verdicts: CaseSummary["verdicts"] }) {
  const groups = [...groupBy(verdicts, ({ verdict }) => verdict)].sort(([, a], [, b]) => a.length - b.length);
  return groups.map(([verdict, own]) => {
    const names = own.slice(0, NAMED).map(({ evaluator }) => shortName(task, evaluator));
    const more = own.length > NAMED ? ` and ${formatCount(own.length - NAMED)} more` : "";
    return (
      <div key={verdict} className="flex items-center gap-2">
        <VerdictBadge verdict={verdict} />
        <span className="text-muted truncate text-xs">
          {own.length === verdicts.length ? `all ${plural(own.length, "evaluator")}` : names.join(", ") + more}
        </span>
      </div>
    );
  });
}
