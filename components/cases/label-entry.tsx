import clsx from "clsx";
import { Gavel } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { Time } from "@/components/ui/time";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { humanize } from "@/lib/common/format";
import type { CaseLabel } from "@/lib/schemas/case";

/** One person's label, with its reason and where it came from. */
export function LabelEntry({ label }: { label: CaseLabel }) {
  const { verdict, status, adjudication, by, imported, sighted, reason, score, criteria, tags, rubricVersion } = label;
  const provenance = [
    imported ? `imported by ${imported.by}` : sighted ? "could see verdicts" : "blind",
    label.followUp && "follow-up read",
    rubricVersion && `rubric version ${rubricVersion}`,
    score !== null && `score ${score}`,
  ];
  return (
    <div className="min-w-0 space-y-1">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <VerdictBadge verdict={verdict} />
        <span className={clsx("font-medium wrap-anywhere", status !== "live" && "text-muted line-through")}>{by}</span>
        {adjudication && <Badge icon={Gavel}>{label.byMajority ? "Ruling for the majority" : "Ruling"}</Badge>}
        {label.selfRuled && <Badge tone="warn">Also labelled it</Badge>}
        {status !== "live" && <Badge tone="warn">{humanize(status)}</Badge>}
        {tags.map((tag) => (
          <Badge key={tag} tone="accent">
            {tag}
          </Badge>
        ))}
      </div>
      {reason && <p className="wrap-anywhere whitespace-pre-wrap">{reason}</p>}
      {label.marks.length > 0 && (
        <ul aria-label="Words at fault" className="space-y-1">
          {label.marks.map(({ quote }, at) => (
            <li key={at} dir="auto" className="border-bad border-s-2 ps-2 wrap-anywhere whitespace-pre-wrap">
              <q>{quote}</q>
            </li>
          ))}
        </ul>
      )}
      {criteria && (
        <p className="text-xs wrap-anywhere">
          {Object.entries(criteria)
            .map(([id, result]) => `${id}: ${result}`)
            .join(" · ")}
        </p>
      )}
      <p className="text-muted text-xs">
        <Time value={label.at} /> · {provenance.filter(Boolean).join(" · ")}
      </p>
    </div>
  );
}
