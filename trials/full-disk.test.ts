import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { startPostgres } from "@/test/postgres";
import { envFor, startServer } from "@/test/server";
import { prepareLoad } from "./load";

/** A small file system of the test's own. Only root may mount one. */
function smallDisk(skip) {
  const folder = mkdtempSync(`${tmpdir()}/touchstone-disk-`);
  onTestFinished(() => rmdirSync(folder));
  const { status } = spawnSync("mount", ["-t", "tmpfs", "-o", "size=400m", "tmpfs", folder]);
  skip(status !== 0, "A tmpfs cannot be mounted here.");
  onTestFinished(() => void execFileSync("umount", ["--lazy", folder]));
  return {
    folder,
    fill: () => spawnSync("dd", ["if=/dev/zero", `of=${folder}/ballast`, "bs=1M", "count=400"]),
    free: () => rmSync(`${folder}/ballast`),
  };
}

async function fillUnder(load, disk) {
  await load.during(async () => {
    await load.progress();
    disk.fill();
    await vi.waitFor(() => expect(load.failedStatuses()).toContain(507), { timeout: 60_000 });
    await sleep(3000);
  });
  disk.free();
}

test("a full disk loses nothing in the embedded database", async ({ skip }) => {
  const disk = smallDisk(skip);
  const env = envFor({ dataDir: `${disk.folder}/data` });
  let server = await startServer(env);
  onTestFinished(() => server.stop());
  const load = await prepareLoad(server.url);
  await fillUnder(load, disk);
  // With no room for its log the database stops the process, and a supervisor would start it again.
  await server.stop("SIGKILL");
  server = await startServer({ ...env, PORT: server.port });
  await load.during(load.progress);
  await load.expectNothingLostOrHalfDone();
  expect(load.failedStatuses().filter((status) => status !== 503)).toEqual([507]);
});

test("a full disk loses nothing in PostgreSQL, and the server carries on once there is room", async ({ skip }) => {
  const disk = smallDisk(skip);
  const postgres = await startPostgres({ parent: disk.folder });
  const server = await startServer(envFor(postgres));
  onTestFinished(() => server.stop().then(postgres.remove));
  const load = await prepareLoad(server.url);
  await fillUnder(load, disk);
  await postgres.crash().then(postgres.start);
  await load.during(load.progress);
  await load.expectNothingLostOrHalfDone();
  expect(load.failedStatuses().filter((status) => status !== 503)).toEqual([507]);
});
