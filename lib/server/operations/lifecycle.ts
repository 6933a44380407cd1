/** What the HTTP server and the code inside Next's bundles, which share no module, know of each other. */
type Lifecycle = {
  /** Told when the console has started, and how to stop its jobs and close its database. */
  onStarted?: (stop: () => Promise<void>) => void;
  stopping?: boolean;
};

export const lifecycle = ((globalThis as { touchstoneLifecycle?: Lifecycle }).touchstoneLifecycle ??= {});
