// `npm test`: installs and builds whatever is missing, then runs Vitest and Playwright.
import { installChromium } from "./chromium.mjs";
import { binOf, buildConsole, run } from "./setup.mjs";

await buildConsole();
await installChromium();
run(process.execPath, [binOf("vitest"), "run", "--project", "unit"], { stdio: "inherit" });
run(process.execPath, [binOf("@playwright/test"), "test", "--project", "e2e"], { stdio: "inherit" });
