import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { addPerson, signIn } from "@/test/http";
import { startPostgres } from "@/test/postgres";
import { envFor, freePort, startServer } from "@/test/server";
import { TASK } from "@/test/workload";
import { prepareLoad, ROUNDS } from "./load";
import { startRoundRobin } from "./round-robin";

let postgres, proxy, url, env, servers, load;
const down = new Set();

beforeAll(async () => {
  postgres = await startPostgres();
  const port = await freePort();
  url = `http://127.0.0.1:${port}`;
  env = { ...envFor(postgres), TOUCHSTONE_URL: url };
  // Both at once on an empty database: they race to migrate it, to make its secret and to make its first user.
  servers = await Promise.all([startServer(env), startServer(env)]);
  proxy = await startRoundRobin(port, () => servers.filter((server) => !down.has(server)));
  load = await prepareLoad(url);
});

afterAll(async () => {
  proxy?.close();
  await Promise.all((servers ?? []).map((server) => server.stop()));
  await postgres.remove();
});

test("reviewers who ask at once get different cases", async () => {
  const people = await Promise.all(Array.from({ length: 8 }, () => addPerson(load.team.owner, ["reviewer"])));
  const leases = await Promise.all(people.map(({ api }) => api.post("/review/next", { task: TASK })));
  expect(new Set(leases.map((lease) => lease.case.id)).size).toBe(people.length);
});

test("wrong passwords are counted together", async () => {
  const { email, password } = await addPerson(load.team.owner, ["auditor"]);
  const guess = (base) => signIn(base, { email, password: "not the password" }).catch(({ message }) => message);
  const first = await guess(servers[0].url);
  let guesses = 1;
  while ((await guess(servers[0].url)) === first) expect(++guesses).toBeLessThan(100);
  await expect(signIn(servers[1].url, { email, password })).rejects.toThrow("could not sign in");
});

test(`any one process may die, ${ROUNDS} times over`, async () => {
  for (let round = 0; round < ROUNDS; round++) {
    const victim = servers[round % 2];
    await load.during(async () => {
      await load.progress();
      await sleep((round * 137) % 700);
      down.add(victim);
      await victim.stop("SIGKILL");
      await load.progress();
    });
    servers[round % 2] = await startServer({ ...env, PORT: victim.port });
  }
  await load.expectNothingLostOrHalfDone();
  expect(load.failedStatuses()).toEqual([]);
});
