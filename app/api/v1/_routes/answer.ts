import { routes } from "@/lib/http/routes";
import { serve } from "@/lib/http/serve";
import { openContext } from "@/lib/server/core/access/open-context";
import { listenTo } from "@/lib/server/core/events/events";
import { listeners } from "@/lib/server/main/listeners";

listenTo(listeners);

// The routes are one table, so that serving, the OpenAPI document and the permission grid cannot drift apart.
export const answer = async (request: Request) => serve(routes, await openContext(), request);
