// `npm run dev`: the server of `touchstone serve`, run from its source, with Next in development mode.
process.env.TOUCHSTONE_LOG_LEVEL ??= "debug";

// The log reads its level as it loads, so this cannot be a static import.
const { serve } = await import("@/lib/cli/server/server");
await serve({ dev: true });

export {};
