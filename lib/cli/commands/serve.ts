import type { Command } from "commander";

export function serveCommand(program: Command): void {
  program
    .command("serve")
    .description("run the console, with settings from the environment (PORT, DATABASE_URL and others)")
    .action(async () => {
      const { serve } = await import("../server/server");
      await serve();
    });
}
