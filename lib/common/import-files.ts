/** Hidden files, a Mac's resource forks, and Excel's locks. */
const HIDDEN = /(^|\/)(\.(?!\.?\/)|__MACOSX\/|~\$)/;
const DATA = /\.(csv|tsv|txt|tab|xlsx|json|jsonl|ndjson|parquet|pq|eval)(\.gz|\.gzip)?$/i;
/** What tools leave beside their data: Inspect's index, and the descriptions of a Hugging Face data set. */
const BESIDE_DATA = /(^|\/)((readme|license|licence|notice)\.txt|(logs|listing|dataset_infos?|dataset_dict)\.json)$/i;

/** Whether a file in a folder or a zip is one to import, by its path from there. */
export const isDataFile = (path: string) => DATA.test(path) && !HIDDEN.test(path) && !BESIDE_DATA.test(path);

/** The folder that holds all of these paths, with its slash, or "" if there is none. */
export function sharedFolder([first = "", ...others]: string[]): string {
  let folder = first.slice(0, first.lastIndexOf("/") + 1);
  for (const path of others) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

/** What several files are called together: their folder, or else the first of them. */
export function nameOfFiles(paths: string[]): string {
  const [first = "upload"] = paths;
  if (paths.length < 2) return first.slice(first.lastIndexOf("/") + 1) || "upload";
  return sharedFolder(paths).slice(-200) || `${first.slice(-170)} and ${paths.length - 1} more`;
}
