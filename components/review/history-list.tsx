import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { LoadMore } from "@/components/ui/load-more";
import { QueryView } from "@/components/ui/query-view";
import { Time } from "@/components/ui/time";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { useCursorList } from "@/lib/queries/hooks";
import type { HistoryItem } from "@/lib/schemas/review";

function Row({ item }: { item: HistoryItem }) {
  return (
    <li className="flex items-center gap-4 px-4 py-2.5 sm:px-5">
      <div className="min-w-0 flex-1 space-y-0.5">
        <p className="truncate">{item.input ?? "This case's text has been erased"}</p>
        <p className="text-muted truncate">{item.output}</p>
        {item.labels.map(({ property, verdict, score, reason, tags, voided }) => (
          <p key={property} className="text-muted flex flex-wrap items-center gap-1.5 text-xs">
            {item.labels.length > 1 && property}
            <VerdictBadge verdict={verdict} />
            {voided && <Badge tone="warn">Voided</Badge>}
            {score !== null && <Badge>Score {score}</Badge>}
            {tags.map((tag) => (
              <Badge key={tag}>{tag}</Badge>
            ))}
            <span className="line-clamp-1 wrap-anywhere">{reason}</span>
          </p>
        ))}
      </div>
      <p className="text-muted text-right text-xs max-sm:hidden">
        {item.task}
        <br />
        <Time value={item.labelledAt} />
      </p>
      {item.input !== null && !item.labels.some(({ voided }) => voided) && (
        <ButtonLink size="sm" href={`/review/history/${item.assignment}`} aria-label={`Correct ${item.case}`}>
          Correct
        </ButtonLink>
      )}
    </li>
  );
}

export function HistoryList() {
  const list = useCursorList("GET /review/history", "assignments", { limit: 20 });
  return (
    <Card title="Your labels" flush>
      <QueryView query={list}>
        {(items) => (
          <ul className="divide-y">
            {items.map((item) => (
              <Row key={item.assignment} item={item} />
            ))}
          </ul>
        )}
      </QueryView>
      <LoadMore list={list} />
    </Card>
  );
}
