import { plural } from "@/lib/common/format";
import type { Summary } from "./backup-file";

export function describeBackup({ counts, ledgerHead }: Summary): string {
  const { tasks = 0, cases = 0, verdicts = 0, labels = 0 } = counts;
  const held = [plural(tasks, "task"), plural(cases, "case"), plural(verdicts, "verdict"), plural(labels, "label")];
  return `${held.join(", ")}. Ledger head: ${ledgerHead ?? "none"}`;
}
