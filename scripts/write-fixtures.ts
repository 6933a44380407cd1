// `npm run fixtures`, at each release: this version's backup, which every later one must restore, and its API.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import type { CalibrationReport } from "@/lib/schemas/calibration";
import { writeBackup } from "@/lib/server/backup/write-backup";
import manifest from "@/package.json";
import { emptyFolder } from "@/test/database";
import { signIn } from "@/test/http";
import { envFor, startServer } from "@/test/server";
import { caseId } from "@/test/simulated";
import { approvePolicy, labelNext, prepareWork, TASK as task } from "@/test/workload";

const fixture = `test/fixtures/${manifest.version}`;
const write = (file: string, content: unknown) => writeFileSync(file, `${JSON.stringify(content, null, 1)}\n`);
mkdirSync("test/fixtures", { recursive: true });

const { location, remove } = await emptyFolder();
const server = await startServer(envFor(location));
try {
  const admin = await signIn(server.url);
  const people = await prepareWork(admin, 20);
  for (let count = 0; count < 5; count++) await labelNext(people.reviewer);
  await approvePolicy(people, 10);
  await admin.post(`/tasks/${task}/erasures`, { cases: [caseId(0)], reason: "Simulated, for the fixture." });
  await admin.post(`/tasks/${task}/cases/${caseId(1)}/gate`);
  await admin.post(`/tasks/${task}/monitor`);

  const report: CalibrationReport = await admin.get(`/tasks/${task}/calibration`);
  const evaluators = report.evaluators.map(({ key, status, counts }) => ({ key, status, counts }));
  const { entries, head } = await admin.get("/ledger/verify");
  write(`${fixture}.json`, { task, at: new Date(), ledger: { entries, head }, evaluators });
  write("test/fixtures/openapi.json", await admin.get("/openapi.json"));
  rmSync(`${fixture}.backup.gz`, { force: true });
  await writeBackup(location, `${fixture}.backup.gz`, new Date());
} finally {
  await server.stop().then(remove);
}
