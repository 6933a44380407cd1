import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/chromium.mjs";

// With E2E_URL the tests use a server that is already running. A development server compiles each page on first use.
const patience = process.env.E2E_URL ? 4 : 1;

export default defineConfig({
  // The checks read the reference data in ../shared, which `npm test` does without.
  projects: ["e2e", "checks"].map((name) => ({ name, testDir: name, testMatch: "*.spec.ts" })),
  globalSetup: "./e2e/support/start-server.ts",
  forbidOnly: Boolean(process.env.CI),
  // One that passes only the second time is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  workers: process.env.E2E_URL ? 1 : 2,
  timeout: 120_000 * patience,
  expect: { timeout: 20_000 * patience },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000 * patience,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    },
  },
});
