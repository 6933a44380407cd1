import { once } from "node:events";
import { Duplex } from "node:stream";
import { Worker } from "node:worker_threads";
import type pg from "pg";
import { packagePath } from "@/lib/server/platform/config/package-root";
import { claimFolder } from "./folder";
import { createPool, type Engine } from "./postgres";
import { prioritisePool } from "./prioritise-pool";

/** PGlite, in a worker thread so that no query stalls the server, behind an ordinary pool of one connection. */
export async function openEmbedded(dataDir: string): Promise<Engine & { syncs(): number }> {
  const folder = await claimFolder(dataDir);
  const syncs = new Int32Array(new SharedArrayBuffer(4));
  const start = (isNew: boolean) =>
    startWorker({ directory: folder.databaseDir, busyFile: folder.busyFile, syncs, isNew });
  let worker: Worker | undefined;
  try {
    // Creating a database takes 400 MB that is only sure to be freed when its thread ends.
    if (folder.isNew) await stopWorker(await start(true));
    worker = await start(false);
    await folder.markReady();
  } catch (cause) {
    await worker?.terminate();
    await folder.release();
    throw new Error(`Cannot open the database in ${dataDir}: ${(cause as Error).message}`, { cause });
  }

  const pool = prioritisePool(
    createPool({ max: 1, idleTimeoutMillis: 0, user: "postgres", ssl: false, stream: connector(worker) }),
  );
  const checkpoints = setInterval(() => checkpointIfDue(pool).catch(() => {}), 10_000).unref();
  return {
    pool,
    kind: "embedded",
    syncs: () => Atomics.load(syncs, 0),
    async close() {
      clearInterval(checkpoints);
      await pool.end();
      await stopWorker(worker);
      await folder.release();
    },
  };
}

async function startWorker(workerData: object): Promise<Worker> {
  const worker = new Worker(packagePath("lib/server/platform/db/embedded-worker.mjs"), {
    workerData,
    execArgv: [],
  });
  await once(worker, "message");
  return worker;
}

async function stopWorker(worker: Worker) {
  worker.postMessage("close");
  await once(worker, "message");
  await worker.terminate();
}

/** With no background processes nothing else takes checkpoints, and the log, and recovery from it, would only grow. */
async function checkpointIfDue(pool: pg.Pool): Promise<void> {
  const due = await pool.query("SELECT FROM pg_control_checkpoint() WHERE pg_current_wal_lsn() - redo_lsn > 256e6");
  if (due.rowCount) await pool.query("CHECKPOINT");
}

type Reply = { connection: number; bytes: Uint8Array };

/** Makes the sockets that `pg` asks for. Each hands whole protocol messages to the worker. */
function connector(worker: Worker): () => Duplex {
  let current: { connection: number; socket: Duplex } | undefined;
  worker.on("message", (reply: Reply | "closed") => {
    if (reply === "closed" || reply.connection !== current?.connection) return;
    current.socket.push(Buffer.from(reply.bytes.buffer, reply.bytes.byteOffset, reply.bytes.length));
  });
  return () => {
    const connection = (current?.connection ?? 0) + 1;
    const socket = new Duplex({
      read() {},
      writev(chunks: { chunk: Buffer }[], done) {
        // A buffer of its own, which can be handed over without a second copy.
        const bytes = Buffer.allocUnsafeSlow(chunks.reduce((size, { chunk }) => size + chunk.length, 0));
        chunks.reduce((offset, { chunk }) => offset + chunk.copy(bytes, offset), 0);
        worker.postMessage({ connection, bytes }, [bytes.buffer]);
        done();
      },
      final(done) {
        done();
        socket.destroy();
      },
    });
    current = { connection, socket };
    const ignore = () => socket;
    const connect = () => process.nextTick(() => socket.emit("connect"));
    return Object.assign(socket, { connect, setNoDelay: ignore, ref: ignore, unref: ignore });
  };
}
