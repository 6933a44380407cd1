import type { Database } from "@/lib/server/platform/db";

/** Whether a load balancer should send requests to this process. */
export async function checkReadiness(
  { pool }: Database,
  stopping: AbortSignal,
): Promise<"ready" | "stopping" | "no-database"> {
  if (stopping.aborted) return "stopping";
  try {
    await pool.query("SELECT");
    return "ready";
  } catch {
    return "no-database";
  }
}
