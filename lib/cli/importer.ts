// The process of one large import. It may end at any moment, since an import resumes where it stopped.
import { listenTo } from "@/lib/server/core/events/events";
import { listeners } from "@/lib/server/main/listeners";
import { configuredLocation, openEngine } from "@/lib/server/platform/db";
import { createHandle } from "@/lib/server/platform/db/handle";
import { log } from "@/lib/server/platform/log/log";
import { runImport } from "@/lib/server/work/imports/run-import";
import { tuneEngine } from "./server/tune-engine";

const id = process.argv[2]!;
process.on("disconnect", () => process.exit(1));
if (!process.connected) process.exit(1);
tuneEngine({ embedded: false });

listenTo(listeners);

try {
  const db = createHandle((await openEngine(configuredLocation())).pool);
  await runImport.run({ db, now: new Date(), signal: new AbortController().signal }, { id });
  process.exit(0);
} catch (err) {
  log.error({ import: id, err }, "import interrupted");
  process.exit(1);
}
