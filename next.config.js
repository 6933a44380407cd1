import { createRequire } from "node:module";
import path from "node:path";

// Next guesses its root from the outermost lockfile, which may be a stranger's. Ours is wherever Next is installed.
const root = path.resolve(createRequire(import.meta.url).resolve("next/package.json"), "../../..");

/** @type {import("next").NextConfig} */
const config = {
  outputFileTracingRoot: root,
  turbopack: { root },
  serverExternalPackages: ["fs-native-extensions", "pg-boss"],
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  allowedDevOrigins: ["127.0.0.1"],
  experimental: { agentUpgrade: false, serverSourceMaps: false },
  // `npm run typecheck` does this, so that a user's first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
};

export default config;
