import type { Permission } from "@/lib/schemas/roles";
import { useApiQuery } from "./hooks";

export const useMe = () => useApiQuery("GET /me", {}, { staleTime: 30_000 });

/** Decides only what to show. The server checks every call again. */
export function useCan(): (permission: Permission) => boolean {
  const { data } = useMe();
  return (permission) => data?.permissions.includes(permission) ?? false;
}
