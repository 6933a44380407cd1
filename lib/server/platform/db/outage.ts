type Fault = {
  code?: unknown;
  message?: string;
  cause?: unknown;
  originalCode?: string;
  kind?: string;
  syscall?: string;
  meta?: { driverAdapterError?: unknown };
};

/**
 * SQLSTATEs, socket errors and Prisma's codes that mean the database is away, and not that a query was wrong. 25006 is
 * a database that takes no writes, as in a failover.
 */
const AWAY =
  /^(08\w{3}|57P0[123]|53300|25006|ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN|P100[128]|P1017|DatabaseNotReachable|ConnectionClosed)$/;
/** `pg` gives these no code. */
const LOST = /^(Connection terminated|Client has encountered a connection error)/;

/** Tells a failure that an operator must mend, and that a caller should retry, from a fault in our code. */
export function outageOf(error: unknown): "disk-full" | "database-away" | undefined {
  if (!error || typeof error !== "object") return;
  const { code, originalCode, kind, syscall, message = "", cause, meta } = error as Fault;
  const codes = [code, originalCode, kind].map(String);
  if (codes.includes("53100") || codes.includes("ENOSPC")) return "disk-full";
  // A server that stops takes its Unix socket with it, and connecting then fails with ENOENT.
  if (syscall === "connect" || codes.some((it) => AWAY.test(it)) || LOST.test(message)) return "database-away";
  return outageOf(meta?.driverAdapterError ?? cause);
}
