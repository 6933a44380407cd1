import type { Figure } from "@/components/charts/figures";
import { formatDay, formatShortDay } from "@/lib/common/format";
import type { SliceFilters } from "@/lib/queries/monitoring";
import type { TaskHealth } from "@/lib/schemas/dashboard";
import type { Mark, Span, Trend } from "@/lib/schemas/trend";

/** One evaluator as the drift page shows it. */
export type Look = { task: string; name: string; filters: SliceFilters; bars: TaskHealth["bars"]; trend: Trend };

/** The evaluator's cases under the page's filters, in a span of days if one is given. */
export const sliceOf = ({ filters, trend }: Look, span?: Span) => ({
  ...filters,
  evaluator: trend.evaluator,
  from: span?.from ?? filters.from,
  to: span?.to ?? filters.to,
});

export const holds = ({ from, to }: Span, day: string) => from <= day && day <= to;

export const formatSpan = ({ from, to }: Span) =>
  from === to ? formatDay(from) : `${formatShortDay(from)} to ${formatDay(to)}`;

export const spanFigure: Figure<Span> = { name: "UTC days", text: formatSpan, cells: ({ from, to }) => ({ from, to }) };

/** The days that have a mark, oldest first. Each goes by its place here, on the charts and in the list. */
export const markedDays = (marks: Mark[]) => [...new Set(marks.map(({ day }) => day))];
