import { open } from "node:fs/promises";
import type { Command } from "commander";
import { plural } from "@/lib/format";

const MOST_FAULTS = 50;

export function verifyCommand(program: Command): void {
  program
    .command("verify")
    .description("check an audit bundle with no server: the chain, the hashes and every decision")
    .argument("<bundle>", "a file from GET /api/v1/ledger/bundle")
    .option("--head <hash>", "a head that you kept earlier, which the chain must still hold")
    .action(async (path: string, options: { head?: string }) => {
      const { verifyBundle } = await import("@/lib/rules/governance/verify-bundle");
      const lines = (await open(path)).readLines();
      const { entries, head, decisions, selfApproved, faults } = await verifyBundle(
        lines,
        options.head?.trim().toLowerCase(),
      );
      if (faults.length) {
        throw new Error(
          [`${path} does not verify: ${plural(faults.length, "fault")}.`, ...faults.slice(0, MOST_FAULTS)].join("\n"),
        );
      }
      const marked = selfApproved ? ` (${selfApproved} self-approved)` : "";
      console.log(
        `Verified ${plural(entries, "entry", "entries")} and ${plural(decisions, "decision")}${marked}.\nHead: ${head}`,
      );
    });
}
