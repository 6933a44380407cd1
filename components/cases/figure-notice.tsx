"use client";

import { Notice } from "@/components/ui/notice";
import { formatCount, plural } from "@/lib/common/format";
import type { Filters } from "@/lib/queries/case-filters";
import { useApiQuery } from "@/lib/queries/hooks";

/** Says so when the list holds another number of cases than the figure that opened it counted. */
export function FigureNotice({ task, filters, figure }: { task: string; filters: Filters; figure: number }) {
  const { data, isFetching } = useApiQuery("GET /tasks/{task}/case-count", { task, ...filters });
  if (!data?.exact || isFetching || !Number.isInteger(figure) || data.count === figure) return null;
  return (
    <Notice title={`That figure counted ${plural(figure, "case")}, and this list has ${formatCount(data.count)}`}>
      The list shows the cases as they stand now, while a decision keeps the figures of its day.
      {data.count < figure && " It leaves out the cases of a test set, and any that you hold for review."}
    </Notice>
  );
}
