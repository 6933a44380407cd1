"use client";

import { Link } from "@/components/ui/link";
import { QueryView } from "@/components/ui/query-view";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { CaseSummary } from "@/lib/schemas/case-list";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";

const SHOWN = 2;
/** More are asked for than are shown, since some may have been erased. */
const ASKED = 10;

const KINDS = [
  { title: "Failures that it passed", gold: "fail", verdict: "pass" },
  { title: "Good work that it failed", gold: "pass", verdict: "fail" },
] as const;

type Props = { task: string; judge: JudgeFacts };

function Mistake({ item, judge, href }: { item: CaseSummary; judge: JudgeFacts; href: string }) {
  const gold = item.gold?.find(({ property }) => property === judge.property);
  const remarks = [
    ["The judge", item.verdicts.find(({ evaluator }) => evaluator === judge.key)?.reason],
    ["People", gold?.reasons[0]?.reason ?? gold?.tags.join(", ")],
  ].filter(([, said]) => said);
  return (
    <li className="space-y-0.5 rounded-lg border px-3 py-2 wrap-anywhere">
      <Link href={href} className="link text-xs">
        {item.id}
      </Link>
      <p className="text-muted line-clamp-2">{item.input}</p>
      <p className="line-clamp-3">{item.output}</p>
      {remarks.map(([who, said]) => (
        <p key={who} className="line-clamp-2 text-xs">
          <span className="text-muted">{who}:</span> {said}
        </p>
      ))}
    </li>
  );
}

function OfKind({ task, judge, kind: { title, ...sides } }: Props & { kind: (typeof KINDS)[number] }) {
  const filter = { evaluator: judge.key, ...sides };
  const query = useApiQuery("GET /tasks/{task}/cases", { task, ...filter, limit: ASKED });
  return (
    <div className="min-w-0 space-y-2">
      <div className="flex items-baseline justify-between gap-2">
        <h3 className="font-medium">{title}</h3>
        {!!query.data?.cases.length && (
          <Link
            className="link text-xs"
            href={withQuery(taskPath(task, "cases"), filter)}
            aria-label={`See all: ${title}`}
          >
            See all
          </Link>
        )}
      </div>
      <QueryView query={query}>
        {({ cases, nextCursor }) => {
          const readable = cases.filter(({ erased, blind }) => !erased && !blind).slice(0, SHOWN);
          if (!readable.length) {
            const why = cases.length
              ? "The newest can no longer be read."
              : nextCursor
                ? "None among the newest cases."
                : "None among the labels that can be shown.";
            return <p className="text-muted">{why}</p>;
          }
          return (
            <ul aria-label={title} className="space-y-2">
              {readable.map((item) => (
                <Mistake
                  key={item.id}
                  {...{ item, judge }}
                  href={withQuery(taskPath(task, "cases", item.id), filter)}
                />
              ))}
            </ul>
          );
        }}
      </QueryView>
    </div>
  );
}

/**
 * A few of a judge's real mistakes. They come from today's case list and never from the frozen evidence, so that sealed
 * labels stay sealed and erased text stays erased.
 */
export function Mistakes(props: Props) {
  if (!useCan()("gold.read")) return null;
  return (
    <div className="space-y-3 border-t p-4 sm:px-5 print:hidden">
      <div className="grid gap-4 md:grid-cols-2">
        {KINDS.map((kind) => (
          <OfKind key={kind.gold} {...props} kind={kind} />
        ))}
      </div>
      <p className="text-muted text-xs">
        Its newest mistakes, as of today, whether or not they count toward its rates. Held-out labels are never shown.
      </p>
    </div>
  );
}
