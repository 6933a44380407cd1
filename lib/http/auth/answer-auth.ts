import { parse as parseCookies } from "cookie";
import type { NextApiRequest, NextApiResponse } from "next";
import { parseJson } from "@/lib/common/json";
import { isProblem } from "@/lib/common/problem";
import { readText } from "@/lib/http/read-body";
import type { OpenContext } from "@/lib/server/core/access/operation";
import { authOptions } from "./auth-options";
import type { ApiRequest } from "../exchange";
import { NextAuth } from "./next-auth";

export const AUTH_ROOT = "/api/auth";

const BODY_BYTES = 1024 * 1024;

/**
 * Answers sign-in, sign-out and the single sign-on callback. It calls NextAuth as an API route does,
 * `NextAuth(req, res, options)`, since its other entry point works only inside Next's router.
 */
export async function answerAuth(context: OpenContext, request: ApiRequest): Promise<Response> {
  try {
    const req = await toApiRequest(request);
    // Here NextAuth would write to the log whatever anyone posts.
    if (req.query.nextauth?.[0] === "_log") return new Response(null, { status: 204 });
    const { res, setCookie, toResponse } = collectResponse();
    await NextAuth(req, res, authOptions(context, { cookies: req.cookies, setCookie }));
    return toResponse();
  } catch (error) {
    if (!isProblem(error)) throw error;
    return Response.json({ error: { code: error.code, message: error.message } }, { status: error.status });
  }
}

async function toApiRequest(request: ApiRequest) {
  const { pathname, searchParams } = new URL(request.url);
  const req: Partial<NextApiRequest> = {
    method: request.method,
    headers: Object.fromEntries(request.headers),
    cookies: parseCookies(request.headers.get("cookie") ?? ""),
    query: { ...Object.fromEntries(searchParams), nextauth: pathname.slice(AUTH_ROOT.length + 1).split("/") },
    body: request.method === "POST" ? await readFields(request) : undefined,
  };
  return req as NextApiRequest;
}

async function readFields(request: ApiRequest) {
  const text = await readText(request, BODY_BYTES);
  const type = request.headers.get("content-type");
  if (type?.includes("application/json")) return parseJson(text);
  if (type?.includes("application/x-www-form-urlencoded")) return Object.fromEntries(new URLSearchParams(text));
}

/** The methods of an API route's `res` that NextAuth calls, writing into a `Response`. */
function collectResponse() {
  const headers = new Headers();
  let status = 200;
  let body: unknown;
  const write = (value?: unknown) => void (body = value);
  const res = {
    status(code: number) {
      status = code;
      return res;
    },
    getHeader: (name: string) => (name.toLowerCase() === "set-cookie" ? headers.getSetCookie() : headers.get(name)),
    setHeader(name: string, values: string | string[]) {
      headers.delete(name);
      for (const value of [values].flat()) headers.append(name, value);
      return res;
    },
    json: write,
    send: write,
    end: write,
  };
  return {
    res: res as unknown as NextApiResponse,
    setCookie: (cookie: string) => headers.append("set-cookie", cookie),
    toResponse: () =>
      typeof body === "string" || body === undefined
        ? new Response(body, { status, headers })
        : Response.json(body, { status, headers }),
  };
}
