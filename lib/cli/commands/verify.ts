import { open } from "node:fs/promises";
import { InvalidArgumentError, type Command } from "commander";
import { plural } from "@/lib/common/format";
import { answer, EXIT } from "../support/remote";

const MOST_FAULTS = 50;

const EXIT_CODES = `
Exit codes:
  ${EXIT.yes}  it verifies
  1  no answer: wrong usage, or the file cannot be read as a bundle
  ${EXIT.no}  it does not verify`;

function parseHash(text: string) {
  const hash = text.trim().toLowerCase();
  if (/^[0-9a-f]{64}$/.test(hash)) return hash;
  throw new InvalidArgumentError("A head is the 64 hexadecimal digits of a SHA-256 hash.");
}

export function verifyCommand(program: Command): void {
  program
    .command("verify")
    .description("check an audit bundle with no server: the chain, the hashes and every decision")
    .argument("<bundle>", "a file from the Ledger page, or from GET /api/v1/ledger/bundle")
    .option("--head <hash>", "a head that you kept earlier, which the chain must still hold", parseHash)
    .option("--json", "print the answer as JSON")
    .addHelpText("after", EXIT_CODES)
    .action(async (path: string, options: { head?: string; json?: boolean }) => {
      const { verifyBundle } = await import("@/lib/rules/ledger/verify-bundle");
      const result = await verifyBundle((await open(path)).readLines(), options.head);
      if (!result) throw new Error(`${path} is not an audit bundle: it does not start with a bundle's header.`);
      const { ok, entries, head, decisions, selfApproved, faults } = result;
      const marked = selfApproved ? ` (${selfApproved} self-approved)` : "";
      const lines = ok
        ? [
            `Verified ${plural(entries, "entry", "entries")} and ${plural(decisions, "decision")}${marked}.`,
            `Head: ${head}`,
          ]
        : [
            `${path} does not verify: ${plural(faults.length, "fault")}.`,
            ...faults.slice(0, MOST_FAULTS).map(({ message }) => message),
          ];
      answer(options, result, lines, ok ? "yes" : "no");
    });
}
