// `npm run fixtures`, at each release: this version's API, and the backups and the audit bundle that every later one
// must restore and verify.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { writeBackup } from "@/lib/server/features/backup/write-backup";
import manifest from "@/package.json";
import { emptyFolder } from "@/test/database";
import { signIn } from "@/test/http";
import { envFor, startServer } from "@/test/server";
import { caseId } from "@/test/simulated";
import { approvePolicy, labelNext, PATH, prepareWork, standingOf } from "@/test/workload";

const folder = `test/fixtures/${manifest.version}`;
const write = (file: string, content: unknown) => writeFileSync(`${folder}/${file}`, `${JSON.stringify(content)}\n`);

const { location, remove } = await emptyFolder();
const server = await startServer(envFor(location));
try {
  const admin = await signIn(server.url);
  await admin.post("/demo");
  const team = await prepareWork(admin, 20);
  for (let count = 0; count < 5; count++) await labelNext(team.reviewer);
  await approvePolicy(team, 10);
  await admin.post(`${PATH}/erasures`, { cases: [caseId(0)], reason: "Simulated." });
  await admin.put(`${PATH}/retention`, { days: 36_500, reason: "Simulated." });
  await admin.post(`${PATH}/cases/${caseId(1)}/gate`);
  await admin.post(`${PATH}/monitor`);

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  write("openapi.json", await admin.get("/openapi.json"));
  write("standing.json", { at: new Date(), ...(await standingOf(admin)) });
} finally {
  await server.stop();
}
await writeBackup(location, `${folder}/backup.gz`, new Date()).finally(remove);
// A history with every kind of motion needs a clock that can be moved, which the tests' console has.
execFileSync("npx", ["vitest", "run", "test/every-motion.test.ts"], {
  stdio: "inherit",
  env: { ...process.env, FIXTURE_FOLDER: `${folder}/motions` },
});
console.log(`Wrote ${folder}.`);
