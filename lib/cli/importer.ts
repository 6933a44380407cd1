// The process of one large import. It may end at any moment, since an import resumes where it stopped.
import { getDatabase } from "@/lib/db";
import { runImport } from "@/lib/server/imports/run-import";
import { log } from "@/lib/server/log";
import { tuneEngine } from "./tune-engine";

const id = process.argv[2]!;
process.on("disconnect", () => process.exit(1));
if (!process.connected) process.exit(1);
tuneEngine({ embedded: false });

try {
  const { db } = await getDatabase();
  await runImport.run({ db, now: new Date(), signal: new AbortController().signal }, { id });
  process.exit(0);
} catch (err) {
  log.error({ import: id, err }, "import interrupted");
  process.exit(1);
}
