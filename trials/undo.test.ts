import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { signIn } from "@/test/http";
import { startPostgres } from "@/test/postgres";
import { envFor, runCli, startServer } from "@/test/server";
import { finishImport, simulatedImport, startImport } from "@/test/simulated";
import { range } from "@/test/workload";

const [KEPT, ROWS] = [300, 15_000];
const until = (check) => vi.waitFor(check, { timeout: 120_000, interval: 10 });

const databases = {
  async embedded() {
    const dataDir = await mkdtemp(join(tmpdir(), "touchstone-undo-"));
    return { dataDir, remove: () => rm(dataDir, { recursive: true }) };
  },
  postgres: startPostgres,
};

test.each(Object.keys(databases))(
  "on %s, an undo that is killed midway goes on, and ends as a whole one",
  async (kind) => {
    const database = await databases[kind]();
    let server = await startServer(envFor(database));
    onTestFinished(async () => {
      await server.stop();
      await database.remove();
    });
    const owner = await signIn(server.url);
    const path = "/tasks/undone";
    const load = async (from, to) =>
      finishImport(owner, await startImport(owner, simulatedImport("undone", range(from, to - from), ROWS)));
    const figures = async () => ({
      rates: (await owner.get(`${path}/calibration`)).evaluators.map(({ counts, tpr, tnr }) => ({ counts, tpr, tnr })),
      samples: (await owner.get(`${path}/samples`)).samples,
      exported: await (await owner.send("GET", `${path}/export?format=jsonl`)).text(),
      cases: await caseCount(),
    });
    const caseCount = async () => (await owner.get(path)).caseCount;

    await load(0, KEPT);
    const before = await figures();
    const { id } = await load(KEPT / 2, ROWS);
    await owner.post(`/imports/${id}/undo`, { reason: "A trial" });
    await until(async () => expect(await caseCount()).toBeLessThan(ROWS));
    await server.stop("SIGKILL");
    server = await startServer({ ...envFor(database), PORT: server.port });
    expect((await owner.get(`/imports/${id}`)).status).toBe("undoing");
    expect(await owner.get("/ledger/verify")).toMatchObject({ ok: true });
    await until(async () => expect((await owner.get(`/imports/${id}`)).status).toBe("undone"));
    expect(await figures()).toEqual(before);

    // The same from the command line, which changes nothing until it has a reason.
    const again = await load(KEPT, 2 * KEPT);
    const { key } = await owner.post("/keys", { name: "undo", kind: "import" });
    const cli = (...args) =>
      runCli(["undo", again.id, ...args], { TOUCHSTONE_URL: server.url, TOUCHSTONE_API_KEY: key });
    expect(await cli()).toMatchObject({ code: 3, stdout: expect.stringContaining("It removes 300 cases") });
    expect(await cli("--reason", "A trial")).toMatchObject({ code: 0 });
    expect(await cli("--reason", "A trial")).toMatchObject({ code: 2 });
    expect(await figures()).toEqual(before);
    expect(await owner.get("/ledger/verify")).toMatchObject({ ok: true });
  },
);
