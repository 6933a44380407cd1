import clsx from "clsx";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { formatDay, formatShortDay } from "@/lib/common/format";
import type { Mark } from "@/lib/schemas/trend";
import { markedDays } from "./look";

export function MarksCard({ marks }: { marks: Mark[] }) {
  const days = markedDays(marks);
  const spansYears = new Set(days.map((day) => day.slice(0, 4))).size > 1;
  return (
    <Card
      aria-label="What happened"
      title="What happened"
      description={
        marks.length
          ? "The numbers mark these days on the charts."
          : "No alarm, new version, new worker or decision falls in these dates."
      }
    >
      {marks.length > 0 && (
        <ol className="max-h-64 space-y-2 overflow-y-auto">
          {marks.map(({ day, kind, text, href }, at) => (
            <li key={at} className="flex gap-2.5">
              <span
                className={clsx(
                  "grid size-5 shrink-0 place-items-center rounded-full border text-xs font-semibold",
                  kind === "alarm" ? "border-bad/30 bg-bad-soft text-bad" : "bg-subtle text-muted",
                )}
              >
                {days.indexOf(day) + 1}
              </span>
              <time
                dateTime={day}
                className={clsx("text-muted shrink-0 whitespace-nowrap", spansYears ? "w-22" : "w-14")}
              >
                {spansYears ? formatDay(day) : formatShortDay(day)}
              </time>
              <Link href={href} className="min-w-0 underline-offset-4 wrap-anywhere hover:underline">
                {text}
              </Link>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}
