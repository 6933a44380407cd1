import { createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { Option, type Command } from "commander";
import type { CaseFilter, ExportFormat } from "@/lib/client";
import { answer, connect, remoteCommand, type RemoteOptions } from "../support/remote";
import { megabytes, progress, safe } from "../support/terminal";

type Options = RemoteOptions & CaseFilter & { output?: string; format?: ExportFormat; search?: string; bom?: boolean };

const FORMATS: ExportFormat[] = ["csv", "jsonl", "xlsx"];

export function exportCommand(program: Command): void {
  remoteCommand(program, "export", { yes: "the whole file was written" })
    .description("download a task's cases, one row each, with gold and verdicts")
    .argument("<task>")
    .option("-o, --output <file>", "default: standard output")
    .addOption(new Option("--format <format>", "default: the file's extension, or csv").choices(FORMATS))
    .option("--bom", "start a CSV with a byte-order mark, for Excel")
    .optionsGroup("Filters:")
    .option("--search <text>", "in the id, input, output or reference")
    .option("--class <name>")
    .option("--scope <name>")
    .option("--worker <name>")
    .option("--evaluator <key>", "cases that it has judged")
    .option("--verdict <verdict>", "pass, fail, abstained or error")
    .option("--differs-from <key>", "cases on which it and --evaluator differ")
    .option("--gold <gold>", "pass, fail, disputed, ambiguous, cannot-judge, pending, any or none")
    .option("--property <name>", "whose gold and tags are meant")
    .option("--tag <name>")
    .option("--counted", "cases that count toward the rates")
    .option("--from <date>")
    .option("--to <date>")
    .action(async (task: string, options: Options) => {
      const { url, json, output, format: asked, search, ...filter } = options;
      const byName = FORMATS.find((it) => extname(output ?? "").toLowerCase() === `.${it}`);
      const format = asked ?? byName ?? (json && !output ? "jsonl" : "csv");
      const toTerminal = !output && process.stdout.isTTY;
      if (toTerminal && format === "xlsx") throw new Error("A workbook is not text. Name a file with --output.");

      const body = await connect(options).export(task, format, { ...filter, q: search });
      let bytes = 0;
      async function* chunks() {
        try {
          for await (const chunk of body) {
            bytes += chunk.length;
            if (!toTerminal) progress(`Exporting: ${megabytes(bytes)}`);
            yield chunk;
          }
        } catch {
          throw new Error(`The download broke off after ${megabytes(bytes)}, so the export is not whole.`);
        }
      }
      if (output) {
        await writeWhole(output, chunks());
        answer(options, { file: output, format, bytes }, [`Wrote ${output}: ${megabytes(bytes)} of ${format}.`]);
      } else {
        await pipeline(toTerminal ? safeLines(chunks()) : chunks(), process.stdout);
        progress();
      }
    });
}

/** A download that fails partway leaves an earlier file as it was. A device or a pipe is written to, never replaced. */
async function writeWhole(path: string, chunks: AsyncIterable<Uint8Array>) {
  if ((await stat(path).catch(() => null))?.isFile() === false) return pipeline(chunks, createWriteStream(path));
  const part = `${path}.${process.pid}.part`;
  try {
    await pipeline(chunks, createWriteStream(part));
    await rename(part, path);
  } catch (error) {
    await rm(part, { force: true });
    throw new Error(`${path} was not written. ${(error as Error).message.replace(part, path)}`);
  }
}

async function* safeLines(chunks: AsyncIterable<Uint8Array>) {
  const decoder = new TextDecoder();
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true }).split(/\r?\n/).map(safe).join("\n");
}
