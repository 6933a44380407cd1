import type { Command } from "commander";

export function resetPasswordCommand(program: Command): void {
  program
    .command("reset-password")
    .description(
      "print a one-time link that sets a person's password (on the embedded database, stop the console first)",
    )
    .argument("<email>", "the person's address")
    .action(async (email: string) => {
      const { configuredLocation, openDatabase } = await import("@/lib/server/platform/db");
      const { SYSTEM } = await import("@/lib/rules/permissions");
      const { issuePasswordResetByEmail } = await import("@/lib/server/core/people/passwords");
      const { db, close } = await openDatabase(configuredLocation());
      const { url } = await issuePasswordResetByEmail({ db, now: new Date(), actor: SYSTEM }, { email }).finally(close);
      console.log(`Open this link while the console is running. It works once, for a day:\n\n  ${url}`);
    });
}
