import clsx from "clsx";
import { EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import type { CaseSummary } from "@/lib/schemas/case-list";
import type { TaskDetail } from "@/lib/schemas/task";
import { type Filters } from "../../lib/queries/case-filters";
import { CountedVerdicts, MOST_VERDICTS, VerdictSummary } from "./counted-verdicts";

interface CaseRowProps {
  task: TaskDetail;
  item: CaseSummary;
  filters: Filters;
  href: string;
  /** The checkbox, for someone who may hand-pick. */
  select?: ReactNode;
}

const MOST_PROPERTIES = 4;

export const ROW_GRID =
  "grid min-w-0 flex-1 gap-x-6 gap-y-1.5 lg:grid-cols-[minmax(0,5fr)_minmax(0,4fr)_minmax(0,3fr)]";

/** One case: its text, then what the evaluators said beside what people said. */
export function CaseRow({ task, item, filters, href, select }: CaseRowProps) {
  const compared = [filters.evaluator, filters.differsFrom].filter(Boolean);
  const verdicts = item.verdicts.filter(({ evaluator }) => !compared.length || compared.includes(evaluator));
  const property = filters.property ?? task.evaluators.find(({ key }) => key === filters.evaluator)?.property;
  const gold = item.gold?.filter((it) => !property || it.property === property);
  // Where some are left out, a pass is the least worth its place.
  if (gold && gold.length > MOST_PROPERTIES)
    gold.sort((a, b) => Number(a.verdict === "pass") - Number(b.verdict === "pass"));
  // On a phone, several verdicts share one line. Those that were asked for stay in full, with their reasons.
  const isSummed = verdicts.length > 1 && !compared.length;
  const remarks = item.remarks?.filter((it) => !property || it.property === property);

  return (
    <li className="hover:bg-subtle/50 flex gap-3 px-4 py-2.5 sm:px-5 sm:py-3">
      {select}
      <div className={ROW_GRID}>
        <div className="min-w-0 space-y-0.5">
          <div className="flex items-center gap-x-2 sm:flex-wrap">
            <Link href={href} className="link max-w-full truncate font-medium">
              {item.id}
            </Link>
            {item.class && <Badge className="max-w-2/5">{item.class}</Badge>}
            <span className="text-muted min-w-0 flex-1 truncate text-xs">
              <Time value={item.occurredAt} format="day" />
              {item.worker && ` · ${item.worker}`}
            </span>
          </div>
          <p className="text-muted line-clamp-1 wrap-anywhere">{item.erased ? "Its text was erased." : item.input}</p>
          <p className="line-clamp-2 wrap-anywhere">{item.output}</p>
        </div>
        {isSummed && <VerdictSummary verdicts={verdicts} />}
        <div className={clsx("min-w-0 space-y-1 max-lg:empty:hidden", isSummed && "max-sm:hidden")}>
          {item.blind && <Badge icon={EyeOff}>Hidden while you hold it for review</Badge>}
          {verdicts.length > MOST_VERDICTS ? (
            <CountedVerdicts verdicts={verdicts} />
          ) : (
            verdicts.map(({ evaluator, verdict, reason }) => (
              <div key={evaluator}>
                <div className="flex items-center gap-2">
                  <VerdictBadge verdict={verdict} />
                  <span className="text-muted truncate text-xs">{evaluatorName(evaluator)}</span>
                </div>
                {compared.length > 0 && reason && <Reason>{reason}</Reason>}
              </div>
            ))
          )}
        </div>
        <div className="min-w-0 space-y-1 empty:hidden">
          {gold?.slice(0, MOST_PROPERTIES).map(({ property: name, verdict, reasons, tags }) => (
            <div key={name}>
              <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
                <VerdictBadge verdict={verdict} />
                <span className="text-muted text-xs">{gold.length > 1 ? `gold of ${name}` : "gold"}</span>
                {tags.map((tag) => (
                  <Badge key={tag} tone="accent">
                    {tag}
                  </Badge>
                ))}
              </div>
              {reasons.slice(0, 2).map(({ by, reason }, at) => (
                <Reason key={at}>
                  <span className="text-muted">{by}:</span> {reason}
                </Reason>
              ))}
            </div>
          ))}
          {gold && gold.length > MOST_PROPERTIES && (
            <p className="text-muted text-xs">
              and gold of {plural(gold.length - MOST_PROPERTIES, "more property", "more properties")}
            </p>
          )}
          {remarks?.slice(0, MOST_PROPERTIES).map(({ property: name, tags, notes }) => (
            <div key={name}>
              {!gold?.some((it) => it.property === name) && (
                <div className="flex flex-wrap gap-x-2 gap-y-1">
                  {tags.map((tag) => (
                    <Badge key={tag} tone="accent">
                      {tag}
                    </Badge>
                  ))}
                </div>
              )}
              {notes.slice(-2).map(({ by, note }, at) => (
                <Reason key={at}>
                  <span className="text-muted">Note by {by}:</span> {note}
                </Reason>
              ))}
            </div>
          ))}
        </div>
      </div>
    </li>
  );
}

const Reason = ({ children }: { children: ReactNode }) => (
  <p className="mt-1 line-clamp-2 sm:line-clamp-3 text-xs wrap-anywhere">{children}</p>
);
