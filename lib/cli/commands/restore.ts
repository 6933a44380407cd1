import type { Command } from "commander";
import { describeBackup } from "@/lib/server/features/backup/describe-backup";

export function restoreCommand(program: Command): void {
  program
    .command("restore")
    .description("fill a new database, in DATABASE_URL or TOUCHSTONE_DATA_DIR, from a backup")
    .argument("<file>")
    .option("--check", "only verify the file")
    .action(async (file: string, { check }: { check?: boolean }) => {
      if (check) {
        const { checkBackup } = await import("@/lib/server/features/backup/backup-file");
        const { header, summary } = await checkBackup(file);
        return console.log(`${file} is whole, and dates from ${header.createdAt}: ${describeBackup(summary)}`);
      }
      const { configuredLocation } = await import("@/lib/server/platform/db");
      const { restoreBackup } = await import("@/lib/server/features/backup/restore-backup");
      console.log(`Restored ${describeBackup(await restoreBackup(configuredLocation(), file))}`);
    });
}
