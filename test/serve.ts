import { routes } from "@/lib/http/routes";
import { serve } from "@/lib/http/serve";

export const toApiRequest = ({ method, url, headers, body }) => ({
  method,
  url,
  headers,
  body: body?.values({ preventCancel: true }) ?? null,
});

/** Answers a request of fetch's own kind, with no socket between. */
export async function serveFetch({ db, now }, request) {
  const answer = await serve(routes, { db, now }, toApiRequest(request));
  return new Response(answer.body, { status: answer.status, headers: [...answer.headers] });
}
