import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { signIn } from "@/test/http";
import { startPostgres } from "@/test/postgres";
import { childrenOf, memoryOf } from "@/test/processes";
import { envFor, startServer } from "@/test/server";
import { finishImport, simulatedImport, startImport } from "@/test/simulated";
import { range } from "@/test/workload";

const ROWS = 15_000;
const until = (check) => vi.waitFor(check, { timeout: 120_000, interval: 20 });

let postgres, server;
beforeAll(async () => {
  postgres = await startPostgres();
  server = await startServer(envFor(postgres));
});
afterAll(async () => {
  await server?.stop();
  await postgres.remove();
});

test.runIf(process.platform === "linux")(
  "on PostgreSQL a large import has a process of its own, and outlasts the end of that or of the server",
  async () => {
    const owner = await signIn(server.url);
    const id = await startImport(owner, simulatedImport("large", range(0, ROWS), ROWS));
    async function importerAtWork() {
      const before = (await owner.get(`/imports/${id}`)).cases;
      await until(async () => expect((await owner.get(`/imports/${id}`)).cases).toBeGreaterThan(before));
      expect(childrenOf(server.pid)).toHaveLength(1);
      return childrenOf(server.pid)[0];
    }

    const first = await importerAtWork();
    process.kill(first, "SIGKILL");
    await until(() => expect(childrenOf(server.pid).filter((pid) => pid !== first)).toHaveLength(1));
    for (const signal of ["SIGTERM", "SIGKILL"]) {
      const importer = await importerAtWork();
      await server.stop(signal);
      expect(memoryOf(importer, "VmRSS")).toBeNaN();
      server = await startServer({ ...envFor(postgres), PORT: server.port });
      expect((await owner.get(`/imports/${id}`)).status).toBe("running");
    }

    expect(await finishImport(owner, id)).toMatchObject({ cases: ROWS, verdicts: 3 * ROWS, labels: ROWS });
    const { evaluators } = await owner.get("/tasks/large/calibration");
    expect(evaluators.map(({ pairs }) => pairs)).toEqual([ROWS, ROWS, ROWS]);
    expect(await owner.get("/ledger/verify")).toMatchObject({ ok: true });
  },
);
