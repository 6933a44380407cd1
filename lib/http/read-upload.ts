import { on } from "node:events";
import { Readable } from "node:stream";
import busboy, { type Busboy } from "busboy";
import { z } from "zod";
import { parseJson } from "@/lib/common/json";
import { LIMITS } from "@/lib/common/limits";
import { isProblem, Problem, tooLarge } from "@/lib/common/problem";
import { prose } from "@/lib/schemas/common";
import { parseInput } from "@/lib/schemas/faults";
import { fileTooLarge, type IncomingFile } from "@/lib/server/work/imports/upload";
import type { ApiRequest } from "./exchange";

const MAPPING_BYTES = LIMITS.declarationBytes;
/** The mapping, and the headers of every part. */
const FORM_BYTES = 2 * MAPPING_BYTES + LIMITS.filesPerImport * 512;
const SHAPE = "Send multipart/form-data with a part named mapping, in JSON, and then a part named file for each file.";

const malformed = (cause: string) => new Problem(400, "invalid_upload", `${cause} ${SHAPE}`);
const unreadable = (error: unknown) =>
  isProblem(error) ? error : malformed(`The upload broke off or is malformed (${(error as Error).message}).`);

type Part = { field: string; fileName?: string; bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array> };

/** Reads a JSON `mapping`, and hands on each `file` after it as a stream, so that a refusal need not wait for them. */
export function uploadReader<Mapping, Sent>(schema: z.ZodType<Mapping, Sent>) {
  return {
    content: {
      "multipart/form-data": z.object({
        mapping: schema,
        file: z.file().describe("Repeat it to import several files as one"),
      }),
    },
    async read(request: ApiRequest): Promise<{ mapping: Mapping; file: IncomingFile }> {
      if (Number(request.headers.get("content-length")) > LIMITS.fileBytes + FORM_BYTES) throw fileTooLarge();
      const parts = readParts(request);
      const first = (await parts.next()).value;
      if (first?.field !== "mapping") throw malformed("The mapping must come first.");
      const mapping = parseInput(schema, parseJson(await textOf(first)), "invalid_mapping");
      const second = (await parts.next()).value;
      if (second?.field !== "file") throw malformed("There is no file after the mapping.");
      return { mapping, file: { ...fileOf(second), others: otherFiles(parts) } };
    },
  };
}

async function* readParts(request: ApiRequest): AsyncGenerator<Part, undefined> {
  try {
    const headers = { "content-type": request.headers.get("content-type") ?? "" };
    const form: Busboy = busboy({
      headers,
      defParamCharset: "utf8",
      preservePath: true,
      limits: { fieldSize: MAPPING_BYTES + 1 },
    });
    form.on("field", (field, text) => form.emit("part", { field, bytes: fieldBytes(text) }));
    form.on("file", (field, bytes, { filename }) => {
      // The stream's reader gets its error. Without this listener, an error on an unread stream would end the process.
      form.emit("part", { field, fileName: filename, bytes: bytes.on("error", () => {}) });
    });
    const parts = on(
      form.on("error", () => {}),
      "part",
      { close: ["close"] },
    );
    Readable.from(request.body ?? [], { objectMode: false })
      .on("error", (error) => form.destroy(error))
      .pipe(form);
    for await (const [part] of parts) yield part as Part;
  } catch (error) {
    throw unreadable(error);
  }
}

function* fieldBytes(text: string) {
  const bytes = Buffer.from(text);
  if (bytes.length > MAPPING_BYTES) throw tooLarge("A part that has no file name may hold 1 MB.");
  yield bytes;
}

async function textOf({ bytes }: Part) {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of bytes) {
      if ((size += chunk.length) > MAPPING_BYTES) throw tooLarge("A mapping may hold 1 MB.");
      chunks.push(chunk);
    }
  } catch (error) {
    throw unreadable(error);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function fileOf({ fileName, bytes }: Part): IncomingFile {
  async function* read() {
    try {
      yield* bytes;
    } catch (error) {
      throw unreadable(error);
    }
  }
  return { name: prose(200).catch("upload").parse(fileName?.replaceAll("\\", "/").slice(-200)), bytes: read() };
}

/** They end only once the form has, so that a file that was cut short is never taken for whole. */
async function* otherFiles(parts: AsyncGenerator<Part, undefined>) {
  for await (const part of parts) {
    if (part.field !== "file") throw malformed("An import takes nothing after its files.");
    yield fileOf(part);
  }
}
