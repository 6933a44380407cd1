import { useApiQuery } from "./hooks";
import { useUrlFilters } from "./url";

export type CalibrationFilters = { class?: string; from?: string; to?: string };

const REFRESH = { refetchInterval: 15_000 };

/** The calibration of a task under the filters in the page's address. */
export function useCalibration(task: string) {
  const [filters, setFilters] = useUrlFilters(["class", "from", "to"]);
  const query = useApiQuery("GET /tasks/{task}/calibration", { task, ...filters }, REFRESH);
  return { query, filters, setFilters };
}

/** Dates never change a status, and so never a rank. */
export const useRanking = (task: string, name: string | undefined) =>
  useApiQuery("GET /tasks/{task}/ranking", { task, class: name }, REFRESH);
