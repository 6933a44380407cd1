import path from "node:path";
import { z } from "zod";

const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
};

const environment = z.object({
  PORT: whole(1, 65535).default(3000),
  TOUCHSTONE_HOST: z.string().default("127.0.0.1"),
  TOUCHSTONE_URL: z
    .url({ protocol: /^https?$/, error: "must be an address such as https://touchstone.example.com", abort: true })
    .refine((url) => new URL(url).pathname === "/", "must have no path: Touchstone is served from the root of a host")
    .optional(),
  TOUCHSTONE_DATA_DIR: z.string().default(".touchstone"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgres:// or postgresql://")
    .optional(),
  TOUCHSTONE_SECRET: z.string().min(32, "must be at least 32 characters long").optional(),
  TOUCHSTONE_ADMIN_EMAIL: z.string().optional(),
  TOUCHSTONE_ADMIN_PASSWORD: z.string().optional(),
  TOUCHSTONE_SELF_APPROVAL: z.stringbool({ error: "must be true or false" }).default(false),
  TOUCHSTONE_KEY_RATE_LIMIT: whole(1, 100_000_000).default(600_000),
  TOUCHSTONE_OIDC_ISSUER: z.url({ protocol: /^https?$/, error: "must be the provider's address" }).optional(),
  TOUCHSTONE_OIDC_CLIENT_ID: z.string().optional(),
  TOUCHSTONE_OIDC_CLIENT_SECRET: z.string().optional(),
  TOUCHSTONE_OIDC_NAME: z.string().default("single sign-on"),
  TOUCHSTONE_OIDC_TRUST_EMAIL: z.stringbool({ error: "must be true or false" }).default(false),
  TOUCHSTONE_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
});

export const SETTING_NAMES = Object.keys(environment.shape);

export type Settings = ReturnType<typeof readSettings>;

/** Reads the settings from the environment. One that is empty counts as not set. */
export function readSettings(env: Record<string, string | undefined> = process.env) {
  const parsed = environment.safeParse(Object.fromEntries(SETTING_NAMES.map((name) => [name, env[name] || undefined])));
  if (!parsed.success) {
    throw new Error(parsed.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`).join("\n"));
  }
  const given = parsed.data;
  if (!given.TOUCHSTONE_ADMIN_EMAIL !== !given.TOUCHSTONE_ADMIN_PASSWORD) {
    throw new Error("Set both TOUCHSTONE_ADMIN_EMAIL and TOUCHSTONE_ADMIN_PASSWORD, or neither.");
  }
  return {
    port: given.PORT,
    host: given.TOUCHSTONE_HOST,
    /** The address that people use, with no slash at its end. */
    url: new URL(given.TOUCHSTONE_URL ?? `http://${reachableHost(given.TOUCHSTONE_HOST)}:${given.PORT}`).origin,
    dataDir: path.resolve(given.TOUCHSTONE_DATA_DIR),
    databaseUrl: given.DATABASE_URL,
    secret: given.TOUCHSTONE_SECRET,
    adminEmail: given.TOUCHSTONE_ADMIN_EMAIL,
    adminPassword: given.TOUCHSTONE_ADMIN_PASSWORD,
    selfApproval: given.TOUCHSTONE_SELF_APPROVAL,
    keyRateLimit: given.TOUCHSTONE_KEY_RATE_LIMIT,
    oidc: oidcSettings(given),
    logLevel: given.TOUCHSTONE_LOG_LEVEL,
  };
}

function reachableHost(host: string): string {
  if (host === "0.0.0.0" || host === "::") return "localhost";
  return host.includes(":") ? `[${host}]` : host;
}

/** What Next and NextAuth must find in the environment before they load. */
export function serverEnvironment({ url, dataDir }: Settings) {
  return { TOUCHSTONE_URL: url, TOUCHSTONE_DATA_DIR: dataDir, NEXTAUTH_URL: url, NEXT_TELEMETRY_DISABLED: "1" };
}

/** Microsoft Entra's issuers for every tenant at once. Anyone can make a tenant, and give its users any address. */
const SHARED_ISSUER =
  /^https:\/\/(login\.[^/]*(microsoft|windows)[^/]*|sts\.windows\.net)\/(common|organizations)(\/|$)/i;

function oidcSettings(given: z.infer<typeof environment>) {
  const issuer = given.TOUCHSTONE_OIDC_ISSUER;
  const clientId = given.TOUCHSTONE_OIDC_CLIENT_ID;
  const clientSecret = given.TOUCHSTONE_OIDC_CLIENT_SECRET;
  const { TOUCHSTONE_OIDC_NAME: name, TOUCHSTONE_OIDC_TRUST_EMAIL: trustEmail } = given;
  if (trustEmail && SHARED_ISSUER.test(issuer ?? "")) {
    throw new Error(
      "TOUCHSTONE_OIDC_TRUST_EMAIL: this issuer signs in people of any organisation, who could claim any address. " +
        "Set TOUCHSTONE_OIDC_ISSUER to your own tenant's: https://login.microsoftonline.com/<tenant id>/v2.0.",
    );
  }
  if (issuer && clientId && clientSecret) return { issuer, clientId, clientSecret, name, trustEmail };
  if (!issuer && !clientId && !clientSecret) return null;
  throw new Error("Set TOUCHSTONE_OIDC_ISSUER, TOUCHSTONE_OIDC_CLIENT_ID and TOUCHSTONE_OIDC_CLIENT_SECRET, or none.");
}
