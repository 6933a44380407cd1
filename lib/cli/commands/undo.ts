import type { Command } from "commander";
import { answer, connect, consoleUrl, remoteCommand, type RemoteOptions } from "../support/remote";
import { progress } from "../support/terminal";

type Options = RemoteOptions & { reason?: string; discardWork?: boolean };

export function undoCommand(program: Command): void {
  remoteCommand(program, "undo", {
    yes: "undone",
    no: "it cannot be undone, or takes a motion",
    undecided: "it only showed what it would do, and nothing changed",
  })
    .description("undo an import, so that its task is as if the file had never come")
    .argument("<import>", "its id, which `touchstone import` prints and its page has in the address")
    .option("--reason <text>", "kept in the ledger; without it, nothing changes, and what would is printed")
    .option("--discard-work", "also remove the labels and verdicts that others have added to its cases")
    .action(async (id: string, options: Options) => {
      const { reason, discardWork } = options;
      const client = connect(options);
      progress("Counting what it would remove…");
      const preview = await client.previewUndo(id);
      const { summary, effects, lostWork, motionBecause, refusal } = preview;
      if (refusal) return answer(options, preview, [refusal.message], "no");
      const lines = [
        `${summary}:`,
        ...[...effects, ...lostWork.map((it) => `Lost with it: ${it}.`)].map((it) => `  ${it}`),
      ];
      if (motionBecause) {
        const page = `${consoleUrl(options)}/import/${encodeURIComponent(id)}`;
        return answer(options, preview, [...lines, `${motionBecause} Propose a motion at ${page}`], "no");
      }
      const missing = [
        ...(reason ? [] : ['--reason "…"']),
        ...(lostWork.length && !discardWork ? ["--discard-work"] : []),
      ];
      if (!reason || missing.length)
        return answer(
          options,
          preview,
          [...lines, `Nothing changed. To undo it, add ${missing.join(" ")}.`],
          "undecided",
        );
      progress("Undoing…");
      const undone = await client.undoImport(id, { reason, discardWork });
      answer(options, undone, [...lines, "Undone."]);
    });
}
