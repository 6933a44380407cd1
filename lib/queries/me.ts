import { useApiQuery } from "./hooks";

type Permission = string;

export interface Me {
  id: string;
  name: string;
  email: string;
  roles: string[];
  permissions: Permission[];
}

export const useMe = () => useApiQuery<Me>("/me", undefined, { staleTime: 30_000 });

/** Decides only what to show. The server checks every call again. */
export function useCan(): (permission: Permission) => boolean {
  const { data } = useMe();
  return (permission) => data?.permissions.includes(permission) ?? false;
}
