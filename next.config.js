import { createRequire } from "node:module";
import path from "node:path";

const require = createRequire(import.meta.url);

// Next guesses its root from the outermost lockfile, which may be a stranger's. Ours is wherever Next is installed.
const root = path.resolve(require.resolve("next/package.json"), "../../..");

/** @type {import("next").NextConfig} */
const config = {
  outputFileTracingRoot: root,
  turbopack: { root },
  poweredByHeader: false,
  images: { unoptimized: true },
  devIndicators: false,
  agentRules: false,
  allowedDevOrigins: ["127.0.0.1"],
  experimental: { agentUpgrade: false, serverSourceMaps: false, preloadEntriesOnStart: false },
  // Stored inbox items and alerts link to these addresses.
  redirects: () => [
    { source: "/monitor", destination: "/?alerts=shown", permanent: true },
    { source: "/tasks/:task/graders/:key", destination: "/tasks/:task/judges/:key", permanent: true },
    { source: "/tasks/:task/drift/compare", destination: "/tasks/:task/compare", permanent: true },
  ],
  // `npm run typecheck` does this, so that a user's first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
};

export default config;
