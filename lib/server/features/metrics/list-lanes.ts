import { operation } from "@/lib/server/core/access/operation";
import { readBacklog } from "@/lib/server/platform/jobs/read-backlog";

export const listLanes = operation("settings.manage", async ({ db }) => ({ lanes: await readBacklog(db) }));
