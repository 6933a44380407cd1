import { VerdictBadge } from "@/components/ui/verdict-badge";
import { groupBy } from "@/lib/common/collections";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, plural } from "@/lib/common/format";
import type { CaseSummary } from "@/lib/schemas/case-list";

/** Past this many, a row counts the verdicts. The case's own page has each one. */
export const MOST_VERDICTS = 6;

const NAMED = 2;

/** The fewer come first, since they are the news. */
const fewestFirst = (verdicts: CaseSummary["verdicts"]) =>
  [...groupBy(verdicts, ({ verdict }) => verdict)].sort(([, a], [, b]) => a.length - b.length);

/** All the verdicts on one line, for a phone. */
export function VerdictSummary({ verdicts }: { verdicts: CaseSummary["verdicts"] }) {
  return (
    <div className="text-muted flex flex-wrap gap-x-3 gap-y-1 text-xs sm:hidden">
      {fewestFirst(verdicts).map(([verdict, own]) => (
        <span key={verdict} className="flex items-center gap-1.5">
          <VerdictBadge verdict={verdict} />
          {own.length === verdicts.length
            ? `all ${plural(own.length, "evaluator")}`
            : `${own.length} of ${verdicts.length}`}
        </span>
      ))}
    </div>
  );
}

/** A line for each verdict that was given, with who gave it. */
export function CountedVerdicts({ verdicts }: { verdicts: CaseSummary["verdicts"] }) {
  return fewestFirst(verdicts).map(([verdict, own]) => {
    const names = own.slice(0, NAMED).map(({ evaluator }) => evaluatorName(evaluator));
    const more = own.length > NAMED ? ` and ${formatCount(own.length - NAMED)} more` : "";
    return (
      <div key={verdict} className="flex min-w-0 items-center gap-2">
        <VerdictBadge verdict={verdict} />
        <span className="text-muted truncate text-xs">
          {own.length === verdicts.length ? `all ${plural(own.length, "evaluator")}` : names.join(", ") + more}
        </span>
      </div>
    );
  });
}
