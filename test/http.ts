import { randomUUID } from "node:crypto";

/** The first user of every server that a test starts. */
export const ADMIN = { email: "admin@example.com", password: "test-admin-password" };

export type Account = { email: string; password: string };
export type Caller = ReturnType<typeof caller>;

/** Calls a running server's API. Paths are under /api/v1. All but `send` give the JSON, and throw unless it is 2xx. */
export function caller(url: string, credentials: Record<string, string> = {}) {
  function send(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const asIs = body === undefined || body instanceof FormData || body instanceof Blob || typeof body === "string";
    return fetch(`${url}/api/v1${path}`, {
      method,
      headers: { ...credentials, ...(!asIs && { "content-type": "application/json" }), ...headers },
      body: asIs ? body : JSON.stringify(body),
    });
  }
  const json = (method: string) => async (path: string, body?: unknown, headers?: Record<string, string>) => {
    const response = await send(method, path, body, headers);
    const text = await response.text();
    if (response.ok) return text ? JSON.parse(text) : null;
    throw Object.assign(new Error(`${method} ${path}: ${response.status} ${text}`), { status: response.status });
  };
  return {
    url,
    credentials,
    send,
    get: json("GET"),
    post: json("POST"),
    put: json("PUT"),
    patch: json("PATCH"),
    delete: json("DELETE"),
  };
}

export const withKey = (url: string, key: string) => caller(url, { authorization: `Bearer ${key}` });

const cookiesOf = (response: Response) => response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]!);

/** Signs in as a browser does, through NextAuth. */
export async function signIn(url: string, { email, password }: Account = ADMIN): Promise<Caller> {
  const csrf = await fetch(`${url}/api/auth/csrf`);
  const { csrfToken } = (await csrf.json()) as { csrfToken: string };
  const response = await fetch(`${url}/api/auth/callback/credentials`, {
    method: "POST",
    headers: { cookie: cookiesOf(csrf).join("; "), origin: url },
    body: new URLSearchParams({ csrfToken, email, password, json: "true" }),
  });
  const cookie = cookiesOf(response).find((pair) => pair.includes("session-token="));
  if (!cookie) throw new Error(`${email} could not sign in: ${response.status} ${await response.text()}`);
  return caller(url, { cookie, origin: url });
}

export const unique = (prefix: string) => `${prefix}_${randomUUID().slice(0, 8)}`;

/** Invites a new person, who accepts and signs in. */
export async function addPerson(admin: Caller, roles: string[], options: { tasks?: string[]; name?: string } = {}) {
  const account = { email: `${unique(roles[0]!)}@example.com`, password: randomUUID() };
  const name = options.name ?? unique(`Test ${roles[0]}`);
  const { token } = await admin.post("/invitations", { email: account.email, roles, tasks: options.tasks });
  await caller(admin.url).post("/invitations/accept", { token, name, password: account.password });
  return { ...account, name, api: await signIn(admin.url, account) };
}
