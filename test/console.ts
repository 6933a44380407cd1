import { randomUUID } from "node:crypto";
import { encode } from "next-auth/jwt";
import { afterAll, beforeAll } from "vitest";
import { routes } from "@/lib/http/routes";
import { sha256 } from "@/lib/common/digest";
import { parseJson, stringifyJson } from "@/lib/common/json";
import { DAY_MS } from "@/lib/common/time";
import { matchRoute } from "@/lib/http/match-route";
import { SYSTEM } from "@/lib/rules/permissions";
import { listenTo } from "@/lib/server/core/events/events";
import { admitInvited } from "@/lib/server/core/people/accept-invitation";
import { toPerson } from "@/lib/server/core/people/authenticate";
import { listeners } from "@/lib/server/main/listeners";
import { listenForWakeUps } from "@/lib/server/platform/wake-ups/channel";
import { openTestDatabase } from "./database";
import { serveFetch } from "./serve";

listenTo(listeners);

const ORIGIN = "http://localhost:3000";
process.env.NEXTAUTH_SECRET ??= "a secret for tests";

/**
 * The whole API on a real database of this test file's own, called in process, with a clock that the test moves.
 * Every JSON answer is checked against the schema that its route publishes.
 */
export function testConsole(open = openTestDatabase) {
  let database, stopListening;
  beforeAll(async () => {
    database = await open();
    stopListening = await listenForWakeUps(database);
  });
  afterAll(() => {
    stopListening?.();
    return database?.close();
  });

  const app = {
    now: new Date("2026-06-01T12:00:00Z"),
    get db() {
      return database.db;
    },
    get database() {
      return database;
    },
    advance: (days) => (app.now = app.daysAgo(-days)),
    daysAgo: (days) => new Date(app.now.getTime() - days * DAY_MS),
    /** For calling a use case directly. */
    context: (actor = SYSTEM) => ({ db: app.db, now: app.now, actor }),

    async person(roles, { tasks = [], name = [roles].flat().join(" and ") } = {}) {
      const email = `${randomUUID()}@example.com`;
      const user = await app.db.orm.user.create({
        data: { email, name, roles: [roles].flat(), tasks, createdAt: app.now },
      });
      // A bundle verifies only with the votes of governors whom the ledger knows.
      if (user.roles.includes("governor")) {
        const grant = { email, roles: user.roles, tasks, invitedById: null };
        await app.db.transaction((tx) => admitInvited(tx, app.now, grant, { name, passwordHash: null }));
      }
      const token = await encode({ token: { sub: user.id, sessionVersion: 0 }, secret: process.env.NEXTAUTH_SECRET });
      const headers = { cookie: `next-auth.session-token=${token}`, origin: ORIGIN };
      return { ...app.caller(headers), id: user.id, email, actor: toPerson(user) };
    },

    async key(kind, { tasks = [], evaluators = [] } = {}) {
      const [secret, maker] = [randomUUID(), await app.person(["admin", "owner"])];
      const data = { name: kind, kind, tasks, evaluators, hash: sha256(secret), hint: secret.slice(-4) };
      const { id } = await app.db.orm.apiKey.create({ data: { ...data, createdById: maker.id, createdAt: app.now } });
      return { ...app.caller({ authorization: `Bearer ${secret}` }), id, secret, maker };
    },

    /** `get`, `post` and the rest give the body of a success and throw otherwise; `try.get`… give `{status, body, error}`. */
    caller(credentials = {}) {
      const send = (method, path, body?, headers?) =>
        serveFetch(app, request(method, path, body, { ...credentials, ...headers }));
      const attempt = async (method, path, body, headers) =>
        read(method, path, await send(method, path, body, headers));
      const succeed = async (method, path, body, headers) => {
        const answer = await attempt(method, path, body, headers);
        if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${stringifyJson(answer.body)}`);
        return answer.body;
      };
      return { ...verbs(succeed), try: verbs(attempt), send };
    },
  };
  return app;
}

function verbs(call) {
  const verb = (method) => (path, body?, headers?) => call(method, path, body, headers);
  return { get: verb("GET"), post: verb("POST"), put: verb("PUT"), patch: verb("PATCH"), delete: verb("DELETE") };
}

function request(method, path, body, headers) {
  const asIs =
    body === undefined ||
    typeof body === "string" ||
    [FormData, Uint8Array, Blob, ReadableStream].some((it) => body instanceof it);
  return new Request(`${ORIGIN}/api/v1${path}`, {
    method,
    headers: asIs ? headers : { "content-type": "application/json", ...headers },
    body: asIs ? body : stringifyJson(body),
    duplex: "half",
  });
}

async function read(method, path, response) {
  const { status, headers } = response;
  const text = await response.text();
  const isJson = headers.get("content-type")?.startsWith("application/json");
  const body = isJson ? parseJson(text, Infinity) : text || null;
  if (isJson && response.ok) matchRoute(routes, method, `/api/v1${path.split("?")[0]}`).route.response?.parse(body);
  return { status, headers, text, body, error: body?.error };
}
