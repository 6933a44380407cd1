export type Started = {
  /** The API, from the same copy of the modules as the jobs, so that the two share what they have computed. */
  answer: (request: Request) => Promise<Response>;
  /** Stops the jobs and closes the database. */
  close: () => Promise<void>;
};

/** What the HTTP server and the code inside Next's bundles, which share no module, know of each other. */
type Lifecycle = {
  onStarted?: (started: Started) => void;
  stopping?: boolean;
  /** Runs an import in another process, where the server can start one. */
  importApart?: (id: string, signal: AbortSignal) => Promise<void>;
};

export const lifecycle = ((globalThis as { touchstoneLifecycle?: Lifecycle }).touchstoneLifecycle ??= {});
