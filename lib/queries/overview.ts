import { overviewQuerySchema } from "@/lib/schemas/dashboard";
import { useApiQuery } from "./hooks";
import { useUrlFilters } from "./url";

const FIRST_ROWS = 60;

const { shape } = overviewQuerySchema;

/** The filters, order and length of Home's table, which are in the address. One that means nothing is left out. */
export function useOverviewQuery() {
  const [given, setQuery] = useUrlFilters(["q", "show", "sort", "order", "rows"]);
  const query = {
    q: given.q,
    show: shape.show.safeParse(given.show).data,
    sort: shape.sort.safeParse(given.sort).data,
    order: shape.order.safeParse(given.order).data,
    rows: shape.rows.safeParse(given.rows).data ?? FIRST_ROWS,
  };
  return [query, setQuery] as const;
}

/** What Home shows of the tasks that this person may see. While it is not `wanted`, nothing is asked. */
export function useOverview(wanted: boolean) {
  const [query] = useOverviewQuery();
  return useApiQuery("GET /overview", wanted ? query : null, { refetchInterval: 30_000 });
}
