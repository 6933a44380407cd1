import { useQuery } from "@tanstack/react-query";
import { api } from "./client";
import { useApiQuery, useCursorList } from "./hooks";

export const useSignInOptions = () => useApiQuery("GET /sign-in-options");
export const usePeople = () => useCursorList("GET /people", "people");
export const useInvitations = () => useCursorList("GET /invitations", "invitations");
export const useApiKeys = () => useCursorList("GET /keys", "keys");

export const useInvitation = (token: string) =>
  useQuery({
    queryKey: ["invitation", token],
    queryFn: () => api("POST /invitations/read", { token }),
    staleTime: Infinity,
  });
