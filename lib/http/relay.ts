import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Started } from "@/lib/server/platform/lifecycle/lifecycle";
import { API_ROOT } from "./match-route";
import securityHeaders from "./security-headers.json";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];

export const isApiCall = ({ url, method }: IncomingMessage) =>
  url!.startsWith(`${API_ROOT}/`) && METHODS.includes(method!);

/** Hands a request to the API without Next's router, which takes longer than most calls do. */
export async function relay(answer: Started["answer"], incoming: IncomingMessage, outgoing: ServerResponse) {
  const { url, method, headers } = incoming;
  const init = { method, headers, body: method === "GET" ? null : incoming, duplex: "half" };
  const response = await answer(new Request(`http://localhost${url}`, init as RequestInit));
  outgoing.writeHead(response.status, { ...securityHeaders, ...Object.fromEntries(response.headers) });
  await pipeline(response.body ?? [], outgoing);
}
