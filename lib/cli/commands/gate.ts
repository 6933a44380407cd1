import type { Command } from "commander";
import { humanize } from "@/lib/common/format";
import { answer, connect, remoteCommand, seconds, type RemoteOptions } from "../support/remote";
import { progress } from "../support/terminal";

const OUTCOMES = { allow: "yes", block: "no", hold: "undecided" } as const;

export function gateCommand(program: Command): void {
  remoteCommand(program, "gate", { yes: "allow, or any answer in shadow", no: "block", undecided: "hold" })
    .description("ask whether a case's action may go ahead")
    .argument("<task>")
    .argument("<case>", "the case's id")
    .option("--wait <seconds>", "how long to wait for a person to decide a hold", seconds)
    .action(async (task: string, id: string, options: RemoteOptions & { wait?: number }) => {
      const client = connect(options);
      if (options.wait) progress(`Waiting up to ${options.wait} s for a decision…`);
      const gate = await client.gate(task, id, options);
      const lines = [
        `${humanize(gate.decision)}${gate.enforced ? "" : " (in shadow, so not enforced)"}`,
        ...gate.reasons.map(({ message }) => `  ${message}`),
      ];
      answer(options, gate, lines, gate.enforced ? OUTCOMES[gate.decision] : "yes");
    });
}
