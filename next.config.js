import { createRequire } from "node:module";
import path from "node:path";

const require = createRequire(import.meta.url);

// Next guesses its root from the outermost lockfile, which may be a stranger's. Ours is wherever Next is installed.
const root = path.resolve(require.resolve("next/package.json"), "../../..");

// The content security policy needs a nonce for each page, so it is in proxy.ts.
const securityHeaders = Object.entries(require("./lib/http/security-headers.json")).map(([key, value]) => ({
  key,
  value,
}));

/** @type {import("next").NextConfig} */
const config = {
  outputFileTracingRoot: root,
  turbopack: { root },
  serverExternalPackages: ["fs-native-extensions", "pg-boss"],
  poweredByHeader: false,
  headers: async () => [{ source: "/:path*", headers: securityHeaders }],
  images: { unoptimized: true },
  devIndicators: false,
  agentRules: false,
  allowedDevOrigins: ["127.0.0.1"],
  experimental: { agentUpgrade: false, serverSourceMaps: false, preloadEntriesOnStart: false },
  // `npm run typecheck` does this, so that a user's first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
};

export default config;
