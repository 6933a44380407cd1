import { getDatabase } from "@/lib/server/platform/db";
import type { OpenContext } from "./operation";

/** The running server's database and the real clock. */
export async function openContext(): Promise<OpenContext> {
  return { db: (await getDatabase()).db, now: new Date() };
}
