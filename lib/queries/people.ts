import { useQuery } from "@tanstack/react-query";
import { api } from "./client";
import { useApiQuery, useCursorList } from "./hooks";

export const useSignInOptions = () => useApiQuery("GET /sign-in-options");
export const usePeople = () => useCursorList("GET /people", "people");
export const useInvitations = () => useCursorList("GET /invitations", "invitations");
export const useApiKeys = () => useCursorList("GET /keys", "keys");

/** A token is a secret, so it is read by a POST and stays out of the server's addresses. */
const linkQuery = <Link>(token: string, read: () => Promise<Link>) => ({
  queryKey: ["link", token],
  queryFn: read,
  staleTime: Infinity,
});

export const useInvitation = (token: string) =>
  useQuery(linkQuery(token, () => api("POST /invitations/read", { token })));
export const useResetLink = (token: string) =>
  useQuery(linkQuery(token, () => api("POST /password-reset/read", { token })));
export const useSetUpLink = (token: string) => useQuery(linkQuery(token, () => api("POST /set-up/read", { token })));
