// The process of one large import. It may end at any moment, since an import resumes where it stopped.
import { configuredLocation, openEngine } from "@/lib/db";
import { createClient } from "@/lib/db/client";
import { runImport } from "@/lib/server/imports/run-import";
import { log } from "@/lib/server/log";
import { tuneEngine } from "./tune-engine";

const id = process.argv[2]!;
process.on("disconnect", () => process.exit(1));
if (!process.connected) process.exit(1);
tuneEngine({ embedded: false });

try {
  const db = createClient((await openEngine(configuredLocation())).pool);
  await runImport.run({ db, now: new Date(), signal: new AbortController().signal }, { id });
  process.exit(0);
} catch (err) {
  log.error({ import: id, err }, "import interrupted");
  process.exit(1);
}
