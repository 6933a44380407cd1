// Runs PGlite in a thread of its own. It is plain JavaScript because Node loads it as it is, outside any bundle.
import { fstatSync, fsyncSync, openSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { tryLock, unlock, waitForLock } from "fs-native-extensions";

const port = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);
/** @type {{ directory: string, busyFile: string, syncs: Int32Array, isNew: boolean }} */
const { directory, busyFile, syncs, isNew } = workerData;

/** PostgreSQL syncs folders too. Windows refuses that, with an error that PostgreSQL would take for a failed disk. */
const canSync = (/** @type {number} */ fd) => process.platform !== "win32" || !fstatSync(fd).isDirectory();

/** PGlite's file system ignores fsync. This one passes it on to the disk. */
class DurableFS extends NodeFS {
  /** @type {NodeFS["init"]} */
  async init(pg, options) {
    const { emscriptenOpts } = await super.init(pg, options);
    emscriptenOpts.preRun?.push((mod) => {
      const { NODEFS } = /** @type {{ NODEFS: { stream_ops: object, tryFSOperation(run: () => number): number } }} */ (
        /** @type {unknown} */ (mod)
      );
      Object.assign(NODEFS.stream_ops, {
        fsync: (/** @type {{ nfd?: number }} */ { nfd }) =>
          NODEFS.tryFSOperation(() => {
            if (nfd !== undefined && canSync(nfd)) fsyncSync(nfd);
            Atomics.add(syncs, 0, 1);
            return 0;
          }),
      });
    });
    return { emscriptenOpts };
  }
}

// For reading too: Windows locks no file that is open only for appending.
const busy = openSync(busyFile, "a+", 0o600);

/**
 * The files change only under this lock, so that a backup in another process can take it and copy them safely.
 * @template T
 * @param {() => Promise<T>} work
 */
async function whileBusy(work) {
  if (!tryLock(busy)) await waitForLock(busy);
  return work().finally(() => unlock(busy));
}

// Creating a database starts several PostgreSQLs, each with buffers of its own.
const buffers = `shared_buffers=${isNew ? 4 : 128}MB`;
// ANALYZE holds the one connection while it samples 300 rows for each unit of this. The default of 100 takes 0.3 s a table.
const statistics = "default_statistics_target=20";
const settings = [
  buffers,
  statistics,
  "wal_sync_method=fsync",
  "TimeZone=UTC",
  "work_mem=16MB",
  "random_page_cost=1.1",
];
const database = await whileBusy(() =>
  PGlite.create({
    fs: new DurableFS(directory),
    initDbStartParams: ["-c", buffers],
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
      ...settings.flatMap((setting) => ["-c", setting]),
    ],
  }),
);

/** AuthenticationOk, then ReadyForQuery. */
const GREETING = Buffer.from("R\0\0\0\x08\0\0\0\0Z\0\0\0\x05I", "latin1");
let session = 0;

/** @param {{ connection: number, bytes: Uint8Array } | "close"} message */
async function handle(message) {
  if (message === "close") {
    await database.close();
    return port.postMessage("closed");
  }
  const { connection, bytes } = message;
  if (connection < session) return;
  if (connection > session) {
    // There is only one session. A new connection must find it as a server would give it: with nothing left open.
    session = connection;
    if (database.isInTransaction()) await database.exec("ROLLBACK");
    await database.exec("DISCARD ALL");
    return port.postMessage({ connection, bytes: GREETING });
  }
  await database.execProtocolRawStream(bytes, {
    onRawData(data) {
      const copy = data.slice();
      port.postMessage({ connection, bytes: copy }, [copy.buffer]);
    },
  });
}

let queue = Promise.resolve();
port.on("message", (message) => {
  queue = queue.then(() => whileBusy(() => handle(message)));
});
port.postMessage("ready");
