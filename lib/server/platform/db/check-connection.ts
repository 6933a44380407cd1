import type pg from "pg";

/** What to set, by the code or the message of a failure to connect. */
const ADVICE: [RegExp, string][] = [
  [
    /SELF_SIGNED_CERT|UNABLE_TO_VERIFY_LEAF_SIGNATURE|UNABLE_TO_GET_ISSUER_CERT/,
    "Unlike psql, Touchstone checks the server's certificate with sslmode=require too. Get the CA certificate from " +
      "whoever runs the database, and end DATABASE_URL with ?sslmode=verify-full&sslrootcert=/path/to/ca.pem. " +
      "To encrypt without checking who answers, use ?sslmode=no-verify.",
  ],
  [
    /ERR_TLS_CERT_ALTNAME_INVALID/,
    "Use the host name that the certificate gives. To check its issuer but not its name, end DATABASE_URL with " +
      "?uselibpqcompat=true&sslmode=verify-ca&sslrootcert=/path/to/ca.pem.",
  ],
  [
    /^(ENOENT|EACCES|EISDIR) .*(open|read)\b/,
    "sslrootcert, sslcert and sslkey must each name a file that this process can read. In place of " +
      "sslrootcert=system, give sslmode=verify-full alone, which trusts the public authorities.",
  ],
  [
    /pg_hba\.conf.*(no encryption|SSL off)|SSL (connection is )?required/i,
    "If the server takes only encrypted connections, end DATABASE_URL with ?sslmode=verify-full.",
  ],
  [
    /does not support SSL/,
    "Unlike psql, Touchstone never falls back to a plain connection. To use one, set sslmode=disable in DATABASE_URL.",
  ],
];

/** Fails, saying what to set, unless the database can be reached and each connection has a session of its own. */
export async function checkConnection(pool: pg.Pool): Promise<void> {
  const clients: pg.PoolClient[] = [];
  try {
    while (clients.length < 2) clients.push(await connect(pool));
    if (await haveOwnSessions(clients)) return;
  } finally {
    for (const client of clients) client.release();
  }
  throw new Error(
    "DATABASE_URL leads to a connection pooler in transaction or statement mode. Touchstone keeps locks, prepared " +
      "statements and settings in its sessions, which such a pooler hands to other clients. Use the database's " +
      "direct address, or the pooler's session mode (pool_mode = session in PgBouncer). Nothing was changed.",
  );
}

async function connect(pool: pg.Pool): Promise<pg.PoolClient> {
  try {
    return await pool.connect();
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const advice = ADVICE.filter(([failure]) => failure.test(`${code} ${message}`)).map(([, text]) => text);
    const problem = `Cannot connect to the PostgreSQL in DATABASE_URL: ${message || code}`;
    throw new Error([problem, ...advice].join("\n"), { cause });
  }
}

/** Against a pooler that picks at random between two sessions, each round is one chance in sixteen of being fooled. */
const ROUNDS = 5;

/**
 * A pooler that reuses the session last freed gives two clients the same one. A pooler that takes its sessions in turn
 * gives one client two. So each client asks twice in a row which server process it has.
 */
async function haveOwnSessions(clients: pg.PoolClient[]): Promise<boolean> {
  const owners = new Map<number, pg.PoolClient>();
  for (let round = 0; round < ROUNDS; round++) {
    for (const client of clients.flatMap((it) => [it, it])) {
      const { pid } = (await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid")).rows[0]!;
      if ((owners.get(pid) ?? client) !== client) return false;
      owners.set(pid, client);
    }
  }
  return owners.size === clients.length;
}
