import { openAsBlob } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join, resolve, sep } from "node:path";
import type { MappingInput } from "@/lib/client";
import { isDataFile, nameOfFiles, sharedFolder } from "@/lib/common/import-files";
import { parseJson } from "@/lib/common/json";
import { isRecord } from "@/lib/importers/row";

/** The named files, and the tables and results in the named folders. Each is read only as it is sent. */
export async function openUpload(named: string[]) {
  const paths = [...new Set((await Promise.all(named.map(filesAt))).flat())];
  // The console learns the name of the folder that holds them all, and nothing above it.
  const folder = sharedFolder(paths);
  const nameOf = (path: string) => (folder.length > 1 ? `${basename(folder)}/` : "") + path.slice(folder.length);
  const files = await Promise.all(paths.map(async (path) => new File([await openAsBlob(path)], nameOf(path))));
  return { files, name: nameOfFiles(paths.map(nameOf)), size: files.reduce((sum, { size }) => sum + size, 0) };
}

const withSlashes = (path: string) => path.replaceAll(sep, "/");

async function filesAt(path: string) {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new Error(`There is no file ${path}.`) : error;
  });
  if (stats.isFile()) return [withSlashes(resolve(path))];
  if (!stats.isDirectory()) throw new Error(`${path} is a pipe or a device. Name a saved file or a folder.`);
  const found: string[] = [];
  for (const name of (await readdir(path, { recursive: true })).map(withSlashes).filter(isDataFile).sort()) {
    if ((await stat(join(path, name))).isFile()) found.push(withSlashes(resolve(path, name)));
  }
  if (!found.length) throw new Error(`The folder ${path} holds no table and no tool's results.`);
  return found;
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
