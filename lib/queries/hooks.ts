import { useInfiniteQuery, useMutation, useQuery, useQueryClient, type UseQueryOptions } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { toast } from "sonner";
import type { TouchstoneError } from "@/lib/client/error";
import { withQuery, type Query } from "@/lib/common/paths";
import { api } from "./client";

type QueryOptions<T> = Omit<UseQueryOptions<T, TouchstoneError>, "queryKey" | "queryFn">;

/** While a filter changes, the last answer of the same path stays on screen; that of another path never does. */
function keepWithin(path: string | null) {
  return <T>(previous: T | undefined, source?: { queryKey: readonly unknown[] }) =>
    source?.queryKey[0] === path ? previous : undefined;
}

/** Reads a path. With a null path it waits. */
export function useApiQuery<T>(path: string | null, query?: Query, options?: QueryOptions<T>) {
  return useQuery<T, TouchstoneError>({
    queryKey: [path, withQuery("", query)],
    queryFn: ({ signal }) => api.get<T>(path ?? "", { query, signal }),
    enabled: path !== null,
    placeholderData: keepWithin(path) as QueryOptions<T>["placeholderData"],
    ...options,
  });
}

/** Reads a list that answers `{ [name]: Item[], nextCursor }`. Its `data` is every item loaded so far. */
export function useCursorList<Item>(
  path: string,
  name: string,
  query?: Query,
  refetchInterval?: (items: Item[]) => number | false,
) {
  const itemsOf = ({ pages }: { pages: Record<string, unknown>[] }) => pages.flatMap((page) => page[name] as Item[]);
  return useInfiniteQuery<Record<string, unknown>, TouchstoneError, Item[], unknown[], string | null>({
    queryKey: [path, withQuery("", query), "pages"],
    queryFn: ({ pageParam, signal }) => api.get(path, { query: { ...query, cursor: pageParam }, signal }),
    initialPageParam: null,
    getNextPageParam: (page) => page.nextCursor as string | null,
    select: itemsOf,
    placeholderData: keepWithin(path),
    refetchInterval: refetchInterval && (({ state }) => refetchInterval(state.data ? itemsOf(state.data) : [])),
  });
}

/** Loads a list's further pages, one after another, for as long as more is `wanted`. */
export function useMorePages(list: ReturnType<typeof useCursorList<unknown>>, wanted: boolean) {
  const { hasNextPage, isFetching, isError, fetchNextPage } = list;
  const due = wanted && hasNextPage && !isFetching && !isError;
  useEffect(() => {
    if (due) void fetchNextPage();
  }, [due, fetchNextPage]);
}

interface MutationOptions<Input, Output> {
  /** A toast to show when it worked. */
  success?: string | ((output: Output, input: Input) => string);
  /** For a lone button with no form to show the error in. */
  toastError?: boolean;
  /** False leaves what is on screen as it is. */
  invalidate?: boolean;
  onSuccess?: (output: Output, input: Input) => void;
  onError?: (error: TouchstoneError, input: Input) => void;
}

/** Writes, then reads again whatever is on screen. It stays pending until the screen is fresh. */
export function useApiMutation<Input = void, Output = unknown>(
  write: (input: Input) => Promise<Output>,
  { success, toastError, invalidate = true, onSuccess, onError }: MutationOptions<Input, Output> = {},
) {
  const client = useQueryClient();
  return useMutation<Output, TouchstoneError, Input>({
    mutationFn: (input) => write(input),
    async onSuccess(output, input) {
      if (invalidate) await client.invalidateQueries();
      if (success) toast.success(typeof success === "string" ? success : success(output, input));
      onSuccess?.(output, input);
    },
    onError(error, input) {
      if (toastError) toast.error(error.message);
      onError?.(error, input);
    },
  });
}

/** A value once it has stopped changing, so that typing does not send a request for each key. */
export function useDebounced<T>(value: T, delayMs = 300): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}
