import { serve } from "@/lib/http/serve";
import { openContext } from "@/lib/server/open-context";
import { routes } from ".";

// The routes are one table, so that serving, the OpenAPI document and the permission grid cannot drift apart.
export const answer = async (request: Request) => serve(routes, await openContext(), request);
