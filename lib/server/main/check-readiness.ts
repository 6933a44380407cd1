import { getDatabase } from "@/lib/server/platform/db";
import { lifecycle } from "@/lib/server/platform/lifecycle/lifecycle";

/** Whether a load balancer should send requests to this process. */
export async function checkReadiness(): Promise<"ready" | "stopping" | "no-database"> {
  if (lifecycle.stopping) return "stopping";
  try {
    await (await getDatabase()).pool.query("SELECT");
    return "ready";
  } catch {
    return "no-database";
  }
}
