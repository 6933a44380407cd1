import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { binOf } from "./setup.mjs";

/** A Chromium from CHROMIUM_PATH or PATH. Without one, Playwright uses its own. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return process.env.CHROMIUM_PATH || candidates.find((file) => existsSync(file));
}

/** @param {string} command @param {string[]} args */
function succeeds(command, ...args) {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return spawnSync(command, args, { stdio: ["ignore", "inherit", "inherit"], env, timeout: 600_000 }).status === 0;
}

export async function installChromium() {
  const { chromium } = await import("@playwright/test");
  if (findChromium() || existsSync(chromium.executablePath())) return;
  console.error("No Chromium was found. Installing one for the browser tests…");
  if (succeeds(process.execPath, binOf("@playwright/test"), "install", "chromium")) return;
  const isRoot = process.getuid?.() === 0;
  if (
    isRoot &&
    succeeds("apt-get", "update", "-q") &&
    succeeds("apt-get", "install", "-qy", "--no-install-recommends", "chromium")
  )
    return;
  console.error(
    "The browser tests need Chromium. Set CHROMIUM_PATH to one, or run either of these:\n" +
      "  npx playwright install --with-deps chromium\n  sudo apt-get install chromium",
  );
  process.exit(1);
}
