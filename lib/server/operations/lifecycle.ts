/** What the HTTP server and the code inside Next's bundles, which share no module, know of each other. */
type Lifecycle = {
  /** Set once the console has started. Stops the jobs, then closes the database. */
  stop?: () => Promise<void>;
  stopping?: boolean;
};

export const lifecycle = ((globalThis as { touchstoneLifecycle?: Lifecycle }).touchstoneLifecycle ??= {});
