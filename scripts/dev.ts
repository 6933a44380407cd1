// `npm run dev`: Next's development server, with the same settings as `touchstone serve`.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { readSettings, serverEnvironment } from "@/lib/server/platform/config/settings";

const settings = readSettings();
const next = createRequire(import.meta.url).resolve("next/dist/bin/next");
spawn(process.execPath, [next, "dev", "--hostname", settings.host, "--port", String(settings.port)], {
  stdio: "inherit",
  env: { TOUCHSTONE_LOG_LEVEL: "debug", ...process.env, ...serverEnvironment(settings) },
}).on("exit", (code) => process.exit(code));
