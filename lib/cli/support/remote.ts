import { InvalidArgumentError, type Command } from "commander";
import { Touchstone } from "@/lib/client";
import { print, printJson, progress, warn } from "./terminal";

/** 1 is left for a command that could not get an answer, so that a script can tell that from a no. */
export const EXIT = { yes: 0, no: 2, undecided: 3 } as const;

export interface RemoteOptions {
  url?: string;
  json?: boolean;
}

const SETTINGS = `
Settings:
  TOUCHSTONE_URL      the console's address (default: http://127.0.0.1:3000)
  TOUCHSTONE_API_KEY  a key from Settings > API keys`;

/** Adds a command that calls a running console. `exits` says what each exit code means, for the help. */
export function remoteCommand(program: Command, name: string, exits: Partial<Record<keyof typeof EXIT, string>>) {
  const meanings = Object.entries(exits).map(([kind, meaning]) => `  ${EXIT[kind as keyof typeof EXIT]}  ${meaning}`);
  const codes = [...meanings, "  1  no answer: wrong usage, a refusal, or the console cannot be reached"].sort();
  return callingCommand(program, name, codes);
}

/** The same, for a command whose exit codes are its own. `codes` are the lines of the help that list them. */
export function callingCommand(program: Command, name: string, codes: string[]) {
  return program
    .command(name)
    .option("--url <address>", "the console's address, instead of TOUCHSTONE_URL")
    .option("--json", "print the answer as JSON")
    .addHelpText("after", `${SETTINGS}\n\nExit codes:\n${codes.join("\n")}`);
}

/** Reads an option that is a length of time. */
export function seconds(text: string) {
  if (/^\d{1,7}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number of seconds.");
}

export function consoleUrl(options: RemoteOptions) {
  const url = (options.url ?? (process.env.TOUCHSTONE_URL || "http://127.0.0.1:3000")).trim().replace(/\/+$/, "");
  if (/^https?:\/\/[^@]+$/.test(url) && URL.canParse(url)) return url;
  throw new Error("The console's address must be like https://touchstone.example.com, with no password in it.");
}

export function connect(options: RemoteOptions) {
  const apiKey = process.env.TOUCHSTONE_API_KEY?.trim();
  if (!apiKey) throw new Error("Set TOUCHSTONE_API_KEY to a key. An admin makes one under Settings > API keys.");
  if (!/^[!-~]+$/.test(apiKey)) throw new Error("TOUCHSTONE_API_KEY holds a character that no key has. Copy it again.");
  return new Touchstone({
    url: consoleUrl(options),
    apiKey,
    onRetry(error, waitMs) {
      progress();
      if (error.status) warn([`${error.message} Trying again in ${Math.ceil(waitMs / 1000)} s.`]);
    },
  });
}

/** Ends a command: prints its answer as JSON or in words, and sets the exit code. */
export function answer(options: RemoteOptions, value: unknown, lines: string[], outcome: keyof typeof EXIT = "yes") {
  progress();
  if (options.json) printJson(value);
  else print(lines);
  process.exitCode = EXIT[outcome];
}
