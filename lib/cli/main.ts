import { Command } from "commander";
import type { TouchstoneError } from "@/lib/client";
import manifest from "@/package.json";
import { commands } from "./registry";
import { printJson, progress, warn } from "./support/terminal";

const program = new Command("touchstone").description(manifest.description).version(manifest.version);
for (const register of commands) register(program);

let asJson = false;
program.hook("preAction", (_, command) => void (asJson = command.opts().json === true));

// A reader such as `head` has seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  if (program.args[0] !== "serve") process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  const { code = "failed", message, details } = error as TouchstoneError;
  progress();
  warn(`touchstone: ${message}`.split("\n"));
  if (asJson) printJson({ error: { code, message, details } });
  process.exit(process.exitCode || 1);
}
