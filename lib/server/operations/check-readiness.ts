import { getDatabase } from "@/lib/db";
import { lifecycle } from "./lifecycle";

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
