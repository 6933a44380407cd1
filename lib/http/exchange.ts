// What the API reads of a request and gives back. Fetch's Request and Response make a web stream and a signal each,
// which is much of what a small call costs.

export type ApiRequest = Pick<Request, "method" | "url" | "headers"> & {
  /** Leaving it unfinished must not close the connection, or a refused sender would never read why. */
  body: AsyncIterableIterator<Uint8Array> | null;
};

/** A `Response` is one too. */
export type Answer = {
  status: number;
  headers: Iterable<[string, string]>;
  body: string | ReadableStream<Uint8Array> | null;
};
