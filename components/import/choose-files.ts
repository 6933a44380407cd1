import { isDataFile, nameOfFiles } from "@/lib/common/import-files";
import type { NamedFile } from "@/lib/common/preview-part";

/** One file, or several that make one import. */
export type ChosenFiles = { name: string; size: number; lastModified: number; files: NamedFile[] };

export function chosen(files: NamedFile[]): ChosenFiles {
  const inOrder = files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const size = files.reduce((sum, { content }) => sum + content.size, 0);
  const lastModified = files.reduce((latest, { content }) => Math.max(latest, (content as File).lastModified), 0);
  return { name: nameOfFiles(inOrder.map(({ name }) => name)), size, lastModified, files: inOrder };
}

/** What a file input holds. Of a folder, only its tables and results. */
export const pickedFiles = (list: FileList | null): NamedFile[] =>
  [...(list ?? [])]
    .filter(({ webkitRelativePath: path }) => !path || isDataFile(path.slice(path.indexOf("/") + 1)))
    .map((content) => ({ name: content.webkitRelativePath || content.name, content }));

/** The dropped files, and the tables and results in the dropped folders. */
export async function droppedFiles(entries: FileSystemEntry[], folder?: string): Promise<NamedFile[]> {
  const found = entries.map(async (entry): Promise<NamedFile[]> => {
    const name = (folder ?? "") + entry.name;
    if (entry.isDirectory) return droppedFiles(await entriesOf(entry as FileSystemDirectoryEntry), `${name}/`);
    if (folder && !isDataFile(name.slice(name.indexOf("/") + 1))) return [];
    const content = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name, content }];
  });
  return (await Promise.all(found)).flat();
}

/** A browser lists a folder about a hundred entries at a time. */
async function entriesOf(folder: FileSystemDirectoryEntry) {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (!more.length) return entries;
    entries.push(...more);
  }
}
