import type { Command } from "commander";
import { describeBackup } from "@/lib/server/features/backup/describe-backup";

export function backupCommand(program: Command): void {
  program
    .command("backup")
    .description("write the database in DATABASE_URL or TOUCHSTONE_DATA_DIR to a file; the server may keep running")
    .argument("[file]", "default: touchstone-<time>.backup.gz")
    .action(async (given?: string) => {
      const { configuredLocation } = await import("@/lib/server/platform/db");
      const { writeBackup } = await import("@/lib/server/features/backup/write-backup");
      const now = new Date();
      const file = given ?? `touchstone-${now.toISOString().replace(/[-:]|\.\d+/g, "")}.backup.gz`;
      const summary = await writeBackup(configuredLocation(), file, now);
      console.log(`Wrote and verified ${file}: ${describeBackup(summary)}`);
    });
}
