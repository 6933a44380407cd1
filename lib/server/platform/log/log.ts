import pino from "pino";
import { readSettings } from "@/lib/server/platform/config/settings";

/**
 * An error's name, code and stack frames. Its message is left out unless the level is `debug`: those of the database
 * and of parsers quote the values that they were given, which may be a case's text or a secret.
 */
export function describeError(error: unknown, withMessage = false): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { code, severity, meta } = error as {
    code?: unknown;
    severity?: string;
    meta?: { driverAdapterError?: { cause?: { originalCode?: string } } };
  };
  const frames = error.stack?.replace(error.message, "").split("\n").slice(1) ?? [];
  return {
    type: error.name,
    code,
    // PostgreSQL's own errors have a severity, and Prisma wraps them.
    sqlState: severity ? code : meta?.driverAdapterError?.cause?.originalCode,
    message: withMessage ? error.message : undefined,
    stack: frames.map((frame) => frame.trim()),
    cause: error.cause === undefined ? undefined : describeError(error.cause, withMessage),
  };
}

const level = readSettings().logLevel;

/** One JSON object a line, on standard output. Log ids and counts, never a case's text. Pass an error as `err`. */
export const log = pino(
  {
    level,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
    serializers: { err: (error) => describeError(error, level === "debug" || process.env.NODE_ENV === "test") },
    redact: ["password", "token", "secret", "authorization", "cookie"].flatMap((name) => [name, `*.${name}`]),
  },
  process.stdout,
);
