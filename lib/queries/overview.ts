import { useApiQuery } from "./hooks";

/** Every task and judge that this person may see. While it is not `wanted`, nothing is asked. */
export const useOverview = (wanted: boolean) =>
  useApiQuery("GET /overview", wanted ? {} : null, { refetchInterval: 30_000 });
