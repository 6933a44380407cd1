import { Findings, readEntries } from "@/lib/importers/read-entries";
import { mappingSchema } from "@/lib/schemas/import";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { uploadForm } from "./simulated";

export { uploadForm };

/** Imports a file through the API, runs the jobs that follow, and gives the import as it ended, done or failed. */
export async function tryImport(app, caller, mapping, content, name?) {
  const { id } = await caller.post("/imports", uploadForm(mapping, content, name));
  await runQueuedJobs(app.db, app.now);
  return caller.get(`/imports/${id}`);
}

/** The same, but throws unless it is done. */
export async function importFile(app, caller, mapping, content, name?) {
  const result = await tryImport(app, caller, mapping, content, name);
  if (result.status !== "done") throw new Error(`The import is ${result.status}: ${JSON.stringify(result.problems)}`);
  return result;
}

/** A file in memory, for the importers themselves. */
export function sourceOf(content, name = "data") {
  const bytes = Buffer.from(content);
  return {
    name,
    size: bytes.length,
    async *read(start = 0, end = bytes.length) {
      yield bytes.subarray(start, end);
    },
  };
}

/** What the importers make of a file, with no database. */
export async function readFile(content, mapping, name?) {
  const findings = new Findings();
  const entries = [];
  const parsed = mappingSchema.parse({ task: "task", ...mapping });
  for await (const chunk of readEntries(sourceOf(content, name), parsed, findings)) entries.push(...chunk);
  return { entries, problems: findings.problems, notes: findings.notes };
}
