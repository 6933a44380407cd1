#!/usr/bin/env node
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = new URL("..", import.meta.url);
process.env.TOUCHSTONE_PACKAGE_ROOT = fileURLToPath(root);

// A checkout builds what is out of date. The package has no scripts folder, and comes built.
const setup = new URL("scripts/setup.mjs", root);
if (existsSync(setup)) {
  const { buildCli, buildConsole } = await import(setup.href);
  await (process.argv[2] === "serve" ? buildConsole() : buildCli());
}
await import(new URL("dist/cli/main.js", root).href);
