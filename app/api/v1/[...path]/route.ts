import { serve } from "@/lib/http/serve";
import { openContext } from "@/lib/server/open-context";
import { routes } from "../_routes";

// The routes are one table, so that serving, the OpenAPI document and the permission grid cannot drift apart.
const handler = async (request: Request) => serve(routes, await openContext(), request);

export { handler as DELETE, handler as GET, handler as PATCH, handler as POST, handler as PUT };
