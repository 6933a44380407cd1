import type { Permission } from "@/lib/schemas/roles";
import type { Priority } from "@/lib/server/platform/db/priority";
import type { Route } from "./route";

/** A large batch of cases or verdicts gives up this priority when it comes to be written. */
const LIVE: (Permission | null)[] = ["gate.ask", "cases.write", "verdicts.write", "review.label"];

export const priorityOf = ({ operation }: Route): Priority =>
  LIVE.includes(operation.permission) ? "live" : "ordinary";
