import {
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
  type DataTag,
  type UseInfiniteQueryResult,
  type UseQueryOptions,
} from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { toast } from "sonner";
import type { TouchstoneError } from "@/lib/client/error";
import { withQuery } from "@/lib/common/paths";
import type { Answer, Exactly, InputThen, PagedAddress, ReadAddress, UrlInput } from "./api-types";
import { locate, send } from "./client";

type QueryOptions<T> = Omit<UseQueryOptions<T, TouchstoneError>, "queryKey" | "queryFn">;

function keyOf(address: ReadAddress, input: object | null | undefined) {
  if (input === null) return [null];
  const { path, rest } = locate(address, input);
  return [path, withQuery("", rest)];
}

/** The key under which `useApiQuery` keeps an answer. It carries the answer's type to the cache's functions. */
export function apiKey<A extends ReadAddress, Given extends UrlInput<A>>(
  address: A,
  ...[input]: InputThen<UrlInput<A>, Exactly<Given, UrlInput<A>>>
) {
  return keyOf(address, input) as DataTag<(string | null)[], Answer<A>, TouchstoneError>;
}

/** While a filter changes, the last answer of the same path stays on screen; that of another path never does. */
function keepWithin([path]: unknown[]) {
  return <T>(previous: T | undefined, source?: { queryKey: readonly unknown[] }) =>
    source?.queryKey[0] === path ? previous : undefined;
}

/**
 * Reads a route. With a null input it waits.
 *
 *     useApiQuery("GET /tasks/{task}/calibration", { task, ...filters })
 */
export function useApiQuery<A extends ReadAddress, Given extends UrlInput<A>>(
  address: A,
  ...[input, options]: InputThen<UrlInput<A>, Exactly<Given, UrlInput<A>> | null, [options?: QueryOptions<Answer<A>>]>
) {
  const queryKey = keyOf(address, input);
  return useQuery<Answer<A>, TouchstoneError>({
    queryKey,
    queryFn: ({ signal }) => send(address, input ?? {}, { signal }),
    enabled: input !== null,
    placeholderData: keepWithin(queryKey) as QueryOptions<Answer<A>>["placeholderData"],
    ...options,
  });
}

type ItemIn<Page, Name extends keyof Page> = Page[Name] extends (infer Item)[] ? Item : never;

/** Reads a list that answers `{ [name]: Item[], nextCursor }`. Its `data` is every item loaded so far. */
export function useCursorList<A extends PagedAddress, Name extends keyof Answer<A>, Given extends UrlInput<A>>(
  address: A,
  name: Name,
  ...[input, refetchInterval]: InputThen<
    UrlInput<A>,
    Exactly<Given, UrlInput<A>>,
    [refetchInterval?: (items: ItemIn<Answer<A>, Name>[]) => number | false]
  >
) {
  type Item = ItemIn<Answer<A>, Name>;
  const itemsOf = ({ pages }: { pages: Answer<A>[] }) => pages.flatMap((page) => page[name] as Item[]);
  const key = keyOf(address, input);
  return useInfiniteQuery<Answer<A>, TouchstoneError, Item[], unknown[], string | null>({
    queryKey: [...key, "pages"],
    queryFn: ({ pageParam, signal }) => send(address, { ...input, cursor: pageParam }, { signal }),
    initialPageParam: null,
    getNextPageParam: (page) => (page as { nextCursor: string | null }).nextCursor,
    select: itemsOf,
    placeholderData: keepWithin(key),
    refetchInterval: refetchInterval && (({ state }) => refetchInterval(state.data ? itemsOf(state.data) : [])),
  });
}

export type CursorList<Item> = UseInfiniteQueryResult<Item[], TouchstoneError>;

/** Loads a list's further pages, one after another, for as long as more is `wanted`. */
export function useMorePages(list: CursorList<unknown>, wanted: boolean) {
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
    // Otherwise a write made offline waits unseen, and is lost with the page.
    networkMode: "always",
    async onSuccess(output, input) {
      // Offline, a read waits for the network, and the form would wait with it.
      if (invalidate) await Promise.race([client.invalidateQueries(), ...(navigator.onLine ? [] : [null])]);
      if (success) toast.success(typeof success === "string" ? success : success(output, input));
      onSuccess?.(output, input);
    },
    async onError(error, input) {
      // The editor shows what has changed, for which it needs the latest version.
      if (error.code === "stale_version") await client.invalidateQueries();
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
