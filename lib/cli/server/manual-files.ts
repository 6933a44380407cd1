import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { isManualFile, MANUAL_FILES_ROOT } from "@/lib/common/manual";
import { packagePath } from "@/lib/server/platform/config/package-root";

/** A page or picture of the manual, as it ships in the package. It tells nothing of this console, so it needs no sign-in. */
export async function answerManualFile(path: string): Promise<Response> {
  const file = path.slice(MANUAL_FILES_ROOT.length);
  if (!isManualFile(file) || !existsSync(packagePath(file)))
    return new Response("The manual has no such file.", { status: 404 });
  const type = file.endsWith(".png") ? "image/png" : "text/markdown; charset=utf-8";
  return new Response(await readFile(packagePath(file)), { headers: { "content-type": type } });
}
