import { createRequire } from "node:module";
import path from "node:path";

// Next guesses its root from the outermost lockfile, which may be a stranger's. Ours is wherever Next is installed.
const root = path.resolve(createRequire(import.meta.url).resolve("next/package.json"), "../../..");

// The content security policy needs a nonce for each page, so it is in proxy.ts.
const securityHeaders = Object.entries({
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
  "x-dns-prefetch-control": "off",
  "referrer-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "permissions-policy": "camera=(), microphone=(), geolocation=()",
}).map(([key, value]) => ({ key, value }));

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
