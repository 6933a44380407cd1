import { Command } from "commander";
import manifest from "@/package.json";
import { commands } from "./registry";

const program = new Command("touchstone").description(manifest.description).version(manifest.version);
for (const register of commands) register(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`touchstone: ${(error as Error).message}`);
  process.exit(1);
}
