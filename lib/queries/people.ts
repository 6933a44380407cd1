import { useQuery } from "@tanstack/react-query";
import type { KeySummary } from "@/lib/schemas/keys";
import type { Invitation, Member, SignInOptions } from "@/lib/schemas/people";
import { api } from "./client";
import { useApiQuery, useCursorList } from "./hooks";

export const useSignInOptions = () => useApiQuery<SignInOptions>("/sign-in-options");
export const usePeople = () => useCursorList<Member>("/people", "people");
export const useInvitations = () => useCursorList<Invitation>("/invitations", "invitations");
export const useApiKeys = () => useCursorList<KeySummary>("/keys", "keys");

export const useInvitation = (token: string) =>
  useQuery({
    queryKey: ["/invitations/read", token],
    queryFn: () => api.post<Invitation>("/invitations/read", { token }),
    staleTime: Infinity,
  });
