import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";

// A backup is gzipped JSON lines: a header, each table's rows in batches, a summary, and the SHA-256 of all those lines.
// A cell is PostgreSQL's text for its value, which every version of PostgreSQL reads back exactly.

const headerSchema = z.object({
  kind: z.literal("touchstone-backup"),
  version: z.string(),
  createdAt: z.string(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
});

const rowsSchema = z.object({
  kind: z.literal("rows"),
  table: z.string(),
  columns: z.array(z.string()),
  rows: z.custom<(string | null)[][]>(Array.isArray),
});

const summarySchema = z.object({
  kind: z.literal("summary"),
  counts: z.record(z.string(), z.int()),
  sequences: z.record(z.string(), z.string()),
  ledgerHead: z.string().nullable(),
  /** The jobs that were waiting or running. */
  jobs: z.array(z.object({ name: z.string(), data: z.unknown().optional(), startAfter: z.string() })),
});

const lineSchema = z.discriminatedUnion("kind", [
  headerSchema,
  rowsSchema,
  summarySchema,
  z.object({ kind: z.literal("end"), sha256: z.string() }),
]);

export type Header = z.infer<typeof headerSchema>;
export type Rows = z.infer<typeof rowsSchema>;
export type Summary = z.infer<typeof summarySchema>;
export type Part = Header | Rows | Summary;

export async function writeParts(file: string, parts: AsyncIterable<Part>): Promise<void> {
  async function* lines() {
    const hash = createHash("sha256");
    for await (const part of parts) {
      const line = JSON.stringify(part);
      hash.update(line);
      yield `${line}\n`;
    }
    yield `${JSON.stringify({ kind: "end", sha256: hash.digest("hex") })}\n`;
  }
  await pipeline(lines, createGzip({ level: 3 }), createWriteStream(file, { mode: 0o600, flush: true }));
}

/** Not readline, which would read a thousand of these long lines ahead. */
async function* linesOf(file: string): AsyncGenerator<string> {
  const text = createGunzip({ chunkSize: 1 << 20 }).setEncoding("utf8");
  const source = createReadStream(file).on("error", (error) => text.destroy(error));
  let partial = "";
  try {
    for await (const chunk of source.pipe(text)) {
      const lines = (chunk as string).split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop()!;
      yield* lines;
    }
  } finally {
    source.destroy();
  }
}

/** The parts of a backup, in order. It throws, at the latest after the last of them, unless the file is whole. */
export async function* readParts(file: string): AsyncGenerator<Part> {
  const hash = createHash("sha256");
  let sealed = false;
  try {
    for await (const line of linesOf(file)) {
      const part = lineSchema.parse(JSON.parse(line));
      sealed = part.kind === "end" && part.sha256 === hash.copy().digest("hex");
      hash.update(line);
      if (part.kind !== "end") yield part;
    }
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (code?.startsWith("E")) throw cause;
    throw new Error(`${file} is damaged, or is not a Touchstone backup${code ? ` (${message})` : ""}.`, { cause });
  }
  if (!sealed) throw new Error(`${file} is damaged: its content does not match its checksum.`);
}

/** Reads a whole backup, and says what it holds. */
export async function checkBackup(file: string): Promise<{ header: Header; summary: Summary }> {
  let header: Header | undefined;
  let summary: Summary | undefined;
  for await (const part of readParts(file)) {
    if (part.kind === "touchstone-backup") header = part;
    if (part.kind === "summary") summary = part;
  }
  if (!header || !summary) throw new Error(`${file} is not a Touchstone backup.`);
  return { header, summary };
}
