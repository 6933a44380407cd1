import type { Command } from "commander";
import { backupCommand } from "./commands/backup";
import { calibrationCommand } from "./commands/calibration";
import { exportCommand } from "./commands/export";
import { gateCommand } from "./commands/gate";
import { importCommand } from "./commands/import";
import { releaseCommand } from "./commands/release";
import { restoreCommand } from "./commands/restore";
import { resetPasswordCommand } from "./commands/reset-password";
import { serveCommand } from "./commands/serve";
import { undoCommand } from "./commands/undo";
import { verifyCommand } from "./commands/verify";

/**
 * In the order of the help. An error that an action throws is printed, and the exit code is 1. An action loads the
 * database and other heavy code with `await import()`, so that the other commands start quickly.
 */
export const commands: ((program: Command) => void)[] = [
  serveCommand,
  importCommand,
  undoCommand,
  exportCommand,
  calibrationCommand,
  gateCommand,
  backupCommand,
  restoreCommand,
  resetPasswordCommand,
  verifyCommand,
  releaseCommand,
];
