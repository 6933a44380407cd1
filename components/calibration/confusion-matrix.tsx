import { clsx } from "clsx";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { formatCount } from "@/lib/common/format";
import type { Outcome } from "@/lib/schemas/ingest";
import { pairsOf, setAsideHref, type View } from "./view";

const COLUMNS: [Outcome, string][] = [
  ["fail", "Failed it"],
  ["pass", "Passed it"],
  ["abstained", "Abstained"],
  ["error", "Error"],
];

const ROWS = [
  { gold: "fail", title: "People failed it", words: { fail: "caught", pass: "missed" } },
  { gold: "pass", title: "People passed it", words: { fail: "false alarms", pass: "passed" } },
] as const;

const SET_ASIDE = [
  ["disputed", "disputed", "disputed"],
  ["ambiguous", "ambiguous", "ambiguous"],
  ["cannotJudge", "cannot-judge", "“cannot judge”"],
] as const;

export function ConfusionMatrix({ view }: { view: View }) {
  const { setAside } = view.judge;
  return (
    <Card
      title="What it said, against what people said"
      description="Plain counts. Each opens its cases, with both reasons."
    >
      <table
        aria-label="Confusion matrix"
        className="-m-1 w-[calc(100%+0.5rem)] table-fixed border-separate border-spacing-1"
      >
        <thead>
          <tr className="text-muted text-xs">
            <td className="w-14 sm:w-28" />
            {COLUMNS.map(([outcome, title]) => (
              <th key={outcome} scope="col" className="font-medium">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {ROWS.map((row) => (
            <tr key={row.gold}>
              <th scope="row" className="text-muted text-left text-xs font-medium">
                {row.title}
              </th>
              {COLUMNS.map(([outcome]) => {
                const decided = outcome === "pass" || outcome === "fail";
                const { count, href } = pairsOf(view, { gold: row.gold, verdict: outcome });
                return (
                  <td key={outcome} className="p-0">
                    <Link
                      href={href}
                      className={clsx(
                        "hover:border-line-strong flex h-20 flex-col items-center justify-center rounded-lg border border-transparent text-center",
                        !decided ? "bg-subtle" : outcome === row.gold ? "bg-good-soft" : "bg-bad-soft",
                      )}
                    >
                      <span className="text-xl font-semibold tabular-nums">{formatCount(count)}</span>{" "}
                      <span className={decided ? "text-xs" : "sr-only"}>{decided ? row.words[outcome] : outcome}</span>
                    </Link>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="text-muted mt-3 text-xs">
        Set aside, and in no rate:{" "}
        {SET_ASIDE.map(([field, gold, words], index) => (
          <span key={field}>
            {index > 0 && ", "}
            <Link className="link" href={setAsideHref(view, gold, setAside[field])}>
              {formatCount(setAside[field])} {words}
            </Link>
          </span>
        ))}
        .
      </p>
    </Card>
  );
}
