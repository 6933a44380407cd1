import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const shared = {
  testTimeout: 300_000,
  hookTimeout: 300_000,
  env: { TOUCHSTONE_LOG_LEVEL: process.env.TOUCHSTONE_LOG_LEVEL ?? "warn" },
};

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // Vitest would leave one of two cores idle.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
    projects: [
      {
        extends: true,
        test: {
          ...shared,
          name: "unit",
          include: ["{app,bin,components,lib,scripts,test}/**/*.test.{ts,tsx}"],
          // Each file loads the embedded database anew, and optimising its WebAssembly costs more than a file wins back.
          execArgv: ["--liftoff-only"],
        },
      },
      // These kill, starve and package the built server, and take minutes.
      {
        extends: true,
        test: {
          ...shared,
          name: "trials",
          include: ["trials/**/*.test.ts"],
          testTimeout: 3_600_000,
          hookTimeout: 900_000,
        },
      },
      // These read the reference data in ../shared, which `npm test` does without.
      { extends: true, test: { ...shared, name: "checks", include: ["checks/**/*.test.ts"] } },
    ],
  },
});
