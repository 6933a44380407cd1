import { useQueryClient, type InfiniteData } from "@tanstack/react-query";
import type { Answer } from "@/lib/queries/api-types";
import type { Filters } from "@/lib/queries/case-filters";
import { apiKey, useApiQuery, type CursorList } from "@/lib/queries/hooks";

/** A case that matches a search has to be read, so a common word is not counted to its end. */
const SEARCH_COUNTED_UP_TO = 1_000;

/** How many cases a list has. A search is counted from where its first page ended, so no case is read twice. */
export function useCaseCount(task: string, filters: Filters, list: CursorList<unknown>) {
  const listKey = [...apiKey("GET /tasks/{task}/cases", { task, ...filters }), "pages"];
  const first = useQueryClient().getQueryData<InfiniteData<Answer<"GET /tasks/{task}/cases">>>(listKey)?.pages[0];
  const cursor = list.hasNextPage ? first?.nextCursor : null;
  const rest = cursor ? { task, ...filters, cursor, upTo: SEARCH_COUNTED_UP_TO } : null;
  const { data, isPlaceholderData } = useApiQuery(
    "GET /tasks/{task}/case-count",
    filters.q ? rest : { task, ...filters },
  );
  if (!filters.q) return data;
  return data && first && !isPlaceholderData ? { ...data, count: first.cases.length + data.count } : undefined;
}
