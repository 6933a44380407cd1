import { parse as parseCookies } from "cookie";
import { LRUCache } from "lru-cache";
import type { NextApiRequest } from "next";
import { getToken, type JWT } from "next-auth/jwt";
import { Problem } from "@/lib/common/problem";
import type { Actor } from "@/lib/rules/permissions";
import type { OpenContext } from "@/lib/server/core/access/operation";
import { createRateLimiter } from "@/lib/server/core/keys/limit-rate";
import { keyOfSecret, personOfSession } from "@/lib/server/core/people/authenticate";
import type { ApiRequest } from "./exchange";

const limitRate = createRateLimiter();

const unauthenticated = (message: string) => new Problem(401, "unauthenticated", message);

/** Who sent a request: a key if it has an Authorization header, else the person of its session cookie. */
export async function identify(context: OpenContext, request: ApiRequest): Promise<Actor> {
  const { db } = context;
  const bearer = /^Bearer +(.*)$/i.exec(request.headers.get("authorization") ?? "");
  if (bearer) {
    const key = await keyOfSecret(db, bearer[1]!);
    if (!key)
      throw unauthenticated(
        "This key is unknown or revoked, or it is an import key whose maker is no longer an owner.",
      );
    await limitRate(context, key);
    return key;
  }
  const token = await tokenOf(request);
  const person = token?.sub && (await personOfSession(db, token.sub, Number(token.sessionVersion ?? 0)));
  if (!person) throw unauthenticated("Sign in, or send a key as Authorization: Bearer <key>.");
  if (request.method !== "GET") refuseForeignOrigin(request);
  return person;
}

/** A cache of decrypted cookies. Whether a session is still valid is read from the database every time. */
const decrypted = new LRUCache<string, JWT>({ max: 1_000, ttl: 60_000 });

async function tokenOf({ headers }: ApiRequest) {
  const cookie = headers.get("cookie") ?? "";
  const known = decrypted.get(cookie);
  if (known) return known;
  const token = await getToken({ req: { cookies: parseCookies(cookie), headers: {} } as NextApiRequest });
  if (token) decrypted.set(cookie, token);
  return token;
}

/** A browser sends the cookie with any site's request, so a write must show that it comes from one of our pages. */
function refuseForeignOrigin({ headers, url }: ApiRequest) {
  const host = URL.parse(headers.get("origin") ?? "")?.host;
  const ours = [headers.get("host") ?? new URL(url).host, URL.parse(process.env.TOUCHSTONE_URL ?? "")?.host];
  if (host && ours.includes(host)) return;
  throw new Problem(
    403,
    "wrong_origin",
    "A signed-in write needs an Origin header that names this console. Behind a proxy, set TOUCHSTONE_URL.",
  );
}
