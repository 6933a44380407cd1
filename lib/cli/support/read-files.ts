import { openAsBlob } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import type { MappingInput } from "@/lib/client";
import { parseJson } from "@/lib/common/json";
import { isRecord } from "@/lib/importers/row";

/** A file to upload, which is read only as it is sent. */
export async function openUpload(path: string): Promise<Blob> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new Error(`There is no file ${path}.`) : error;
  });
  if (!stats.isFile()) throw new Error(`${path} is a folder or a pipe. Name one saved file.`);
  return openAsBlob(path);
}

/** The console checks a mapping's fields. */
export async function readMapping(path: string): Promise<Partial<MappingInput>> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new Error(`There is no file ${path}.`) : error;
  });
  let text: string, mapping: unknown;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8. Save it as UTF-8.`);
  }
  try {
    mapping = parseJson(text);
  } catch (error) {
    const lineOf = (_: string, at: string) => `on line ${text.slice(0, Number(at)).split(/\r\n?|\n/).length}`;
    const cause = (error as Error).message.replace(/\s+/g, " ");
    throw new Error(`${path}: ${cause.replace(/(?:in JSON )?at position (\d+).*/, lineOf)}`);
  }
  if (!isRecord(mapping)) throw new Error(`${path} must hold one JSON object, such as {"task": "support", …}.`);
  return mapping;
}
