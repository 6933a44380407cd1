import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Settings } from "@/lib/server/platform/config/settings";
import type { Database } from "@/lib/server/platform/db";

/** The secret behind sessions: the one given, or else one made at the first start and kept where the data is. */
export async function loadSecret({ db, kind }: Database, settings: Pick<Settings, "secret" | "dataDir">) {
  if (settings.secret) return settings.secret;
  const fresh = randomBytes(32).toString("base64url");
  if (kind === "postgres") {
    await db.orm.sharedSecret.createMany({ data: { id: 1, value: fresh }, skipDuplicates: true });
    return (await db.orm.sharedSecret.findUniqueOrThrow({ where: { id: 1 } })).value;
  }
  const file = path.join(settings.dataDir, "secret");
  if (!existsSync(file)) {
    await writeFile(`${file}.new`, fresh, { mode: 0o600, flush: true });
    await rename(`${file}.new`, file);
  }
  return readFile(file, "utf8");
}
