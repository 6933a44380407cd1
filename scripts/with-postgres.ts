// Runs a command with TEST_DATABASE_URL naming a PostgreSQL that lasts as long as the command does.
import { spawnSync } from "node:child_process";
import { startPostgres } from "@/test/postgres";

const [command = "", ...args] = process.argv.slice(2);
const postgres = await startPostgres({ settings: ["fsync=off", "max_connections=200"] });
const { status } = spawnSync(command, args, {
  stdio: "inherit",
  env: { ...process.env, TEST_DATABASE_URL: postgres.url },
});
await postgres.remove();
process.exit(status ?? 1);
