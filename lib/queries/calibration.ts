import { useApiQuery } from "./hooks";
import { useUrlFilters } from "./url";

export type CalibrationFilters = { class?: string; from?: string; to?: string };

/** The calibration of a task under the filters in the page's address. */
export function useCalibration(task: string) {
  const [filters, setFilters] = useUrlFilters(["class", "from", "to"]);
  const query = useApiQuery("GET /tasks/{task}/calibration", { task, ...filters }, { refetchInterval: 15_000 });
  return { query, filters, setFilters };
}
