import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { binOf } from "@/scripts/setup.mjs";
import { emptyFolder } from "@/test/database";
import { signIn } from "@/test/http";
import { launch, startServer } from "@/test/server";
import { finishImport, simulatedImport, startImport } from "@/test/simulated";
import { range } from "@/test/workload";

const env = { ...process.env, NODE_ENV: undefined };
const run = (cwd, command, ...args) =>
  promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });

async function tarball(folder) {
  await run(".", "npm", "pack", "--pack-destination", folder);
  return path.join(
    folder,
    (await readdir(folder)).find((file) => file.endsWith(".tgz")),
  );
}

/** Installs from the last commit, not from the working tree. */
const gitUrl = async () => `git+file://${process.cwd()}`;

const USES_THE_CLIENT = `import * as client from "touchstone-console/client";
if (Object.keys(client).length === 0) throw new Error("The client exports nothing.");
// @ts-expect-error Were the types missing, anything would pass.
void client.noSuchExport;`;

/** Serves pages, imports, backs up and loads the client, all on this Node. */
async function tryConsole(project, node) {
  const bin = `${project}/node_modules/.bin/touchstone`;
  const folder = await mkdtemp(`${project}/run-`);
  const settings = { TOUCHSTONE_DATA_DIR: `${folder}/data` };
  const server = await startServer(settings, bin, node);
  onTestFinished(() => server.stop());
  const admin = await signIn(server.url);
  await finishImport(admin, await startImport(admin, simulatedImport("packaged", range(0, 100), 100)));
  expect((await admin.get("/tasks/packaged/calibration")).evaluators.map(({ pairs }) => pairs)).toEqual([
    100, 100, 100,
  ]);

  const page = await fetch(`${server.url}/tasks/packaged`, { headers: admin.credentials, redirect: "manual" });
  const assets = [...new Set((await page.text()).match(/\/_next\/static\/[^"\\]+/g))];
  expect([page.status, assets.length > 3]).toEqual([200, true]);
  for (const asset of assets) expect([asset, (await fetch(server.url + asset)).status]).toEqual([asset, 200]);
  for (const file of ["docs/README.md", "docs/pictures/judges.png", "CHANGELOG.md"])
    expect([file, (await fetch(`${server.url}/manual-files/${file}`)).status]).toEqual([file, 200]);
  expect(await launch(["backup", `${folder}/backup.gz`], settings, bin, node).exited).toMatchObject({ code: 0 });
  await run(project, node, "use.mjs");
  expect(await server.stop()).toMatchObject({ code: 0, stderr: expect.not.stringContaining("Warning") });
}

/** Another Node, such as the container's. It runs the package that this one has installed. */
const OTHER_NODES = process.env.TRIAL_NODE ? [process.env.TRIAL_NODE] : [];

describe.skipIf(process.env.SKIP_PACKAGE)("installed outside the checkout", () => {
  test.each([
    ["tarball", tarball, OTHER_NODES],
    ["git URL", gitUrl, []],
  ])("from a %s, it runs the whole console", async (_, source, otherNodes) => {
    const { location, remove } = await emptyFolder();
    onTestFinished(remove);
    const project = path.join(location.dataDir, "a project");
    await mkdir(project);
    await writeFile(`${project}/package.json`, '{ "type": "module" }');
    await writeFile(`${project}/use.mjs`, USES_THE_CLIENT);
    await run(project, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", await source(location.dataDir));

    for (const node of [process.execPath, ...otherNodes]) await tryConsole(project, node);
    const flags = "--noEmit --strict --checkJs --skipLibCheck --module nodenext use.mjs".split(" ");
    await run(project, process.execPath, binOf("typescript"), ...flags);
  });
});
