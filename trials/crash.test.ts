import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { embeddedPlace } from "@/test/database";
import { signIn } from "@/test/http";
import { startPostgres } from "@/test/postgres";
import { envFor, runCli, startServer } from "@/test/server";
import { standingOf } from "@/test/workload";
import { prepareLoad, ROUNDS } from "./load";

test(`the embedded database survives ${ROUNDS} rounds of kill -9, and its backup moves it to PostgreSQL`, async () => {
  const { location, remove } = await embeddedPlace();
  let server = await startServer(envFor(location));
  onTestFinished(() => server.stop().then(remove));
  const load = await prepareLoad(server.url);
  for (let round = 0; round < ROUNDS; round++) {
    await load.during(async () => {
      await load.progress();
      await sleep((round * 137) % 700);
      await server.stop("SIGKILL");
    });
    server = await startServer({ ...envFor(location), PORT: server.port });
  }
  await load.expectNothingLostOrHalfDone();
  expect(load.failedStatuses()).toEqual([]);

  const postgres = await startPostgres();
  onTestFinished(postgres.remove);
  const file = `${location.dataDir}/moving.gz`;
  expect(await runCli(["backup", file], envFor(location))).toMatchObject({ code: 0 });
  expect(await runCli(["restore", file], envFor(postgres))).toMatchObject({ code: 0 });
  const moved = await startServer(envFor(postgres));
  onTestFinished(() => moved.stop());
  const [before, after] = [await standingOf(await signIn(server.url)), await standingOf(await signIn(moved.url))];
  expect(after).toEqual(before);
});

test("a server outlives a crash of its PostgreSQL, and says meanwhile that it is not ready", async () => {
  const postgres = await startPostgres();
  const server = await startServer(envFor(postgres));
  onTestFinished(() => server.stop().then(postgres.remove));
  const load = await prepareLoad(server.url);
  await load.during(async () => {
    await load.progress();
    await postgres.crash();
    expect((await fetch(`${server.url}/api/health`)).status).toBe(503);
    await sleep(1000);
    await postgres.start();
    await load.progress();
  });
  await load.expectNothingLostOrHalfDone();
  expect(
    load.failedStatuses(),
    server
      .output()
      .match(/.*"request failed".*/g)
      ?.join("\n"),
  ).toEqual([503]);
});
