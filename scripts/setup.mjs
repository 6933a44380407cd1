// Brings a checkout to where it can run, doing only what is out of date. It runs before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
const at = (/** @type {string[]} */ ...parts) => path.join(root, ...parts);
const readJson = (/** @type {string} */ file) => JSON.parse(fs.readFileSync(file, "utf8"));

/** @param {string} name */
function installed(name) {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const folder = folders.map((parent) => path.join(parent, name)).find((candidate) => fs.existsSync(candidate));
  return folder ? { folder, ...readJson(path.join(folder, "package.json")) } : undefined;
}

/**
 * Runs a command, and ends this process if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(command, args, options) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1" };
  // Progress goes to standard error, since standard output may be the answer of a command.
  const { status, error } = spawnSync(command, args, { cwd: root, env, stdio: ["ignore", 2, 2], ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** The script of an installed package's command. */
export function binOf(/** @type {string} */ name) {
  const { folder, bin } = installed(name);
  return path.join(folder, typeof bin === "string" ? bin : (bin[name] ?? Object.values(bin)[0]));
}

export function installDependencies() {
  const { dependencies, devDependencies } = readJson(at("package.json"));
  const wanted = Object.entries({ ...dependencies, ...devDependencies });
  // An alias is given as npm:<package>@<version>.
  if (wanted.every(([name, given]) => installed(name)?.version === given.split("@").at(-1))) return;
  console.error("Installing dependencies…");
  const flags = [
    "--include=dev",
    "--ignore-scripts",
    "--prefer-offline",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  ];
  run("npm", ["ci", ...flags], { shell: process.platform === "win32" });
}

/** @param {string} entry @returns {string[]} */
function filesIn(entry) {
  const stats = fs.statSync(at(entry), { throwIfNoEntry: false });
  if (!stats || entry === "lib/server/platform/db/generated" || /\.test\.tsx?$/.test(entry)) return [];
  if (stats.isFile()) return [entry];
  return fs
    .readdirSync(at(entry))
    .sort()
    .flatMap((name) => filesIn(`${entry}/${name}`));
}

/**
 * Calls `make` unless `output` was made from these very sources.
 * @param {string} output
 * @param {string[]} sources
 * @param {() => unknown} make
 */
async function whenStale(output, sources, make) {
  const hash = createHash("sha256");
  for (const file of ["package-lock.json", ...sources].flatMap(filesIn))
    hash.update(file).update(fs.readFileSync(at(file)));
  const digest = hash.digest("hex");
  const stamp = at(output, ".sources");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === digest) return;
  await make();
  fs.writeFileSync(stamp, digest);
}

export async function generateClient() {
  installDependencies();
  await whenStale("lib/server/platform/db/generated", ["prisma/schema"], () =>
    run(process.execPath, [binOf("prisma"), "generate", "--no-hints"]),
  );
}

const SHARED_SOURCES = ["package.json", "tsconfig.json", "scripts/setup.mjs"];
/** Pages import no code from these folders of lib, so a change to them needs no new build of the pages. */
const SERVER_ONLY = ["cli", "http", "server"];

export async function buildCli() {
  await generateClient();
  await whenStale("dist/cli", [...SHARED_SOURCES, "lib", "prisma/schema"], async () => {
    const { build } = await import("esbuild");
    const { outputFiles } = await build({
      absWorkingDir: root,
      entryPoints: {
        main: "lib/cli/main.ts",
        job: "lib/cli/job-process.ts",
        client: "lib/client/index.ts",
        training: "lib/server/work/training/training-worker.ts",
      },
      outdir: "dist/cli",
      bundle: true,
      splitting: true,
      packages: "external",
      platform: "node",
      format: "esm",
      target: "node20",
      write: false,
    });
    // Another command may be starting from these files, so each appears whole, and an entry after its chunks.
    fs.mkdirSync(at("dist/cli"), { recursive: true });
    const isEntry = (/** @type {{ path: string }} */ file) => Number(!path.basename(file.path).includes("-"));
    for (const file of outputFiles.sort((a, b) => isEntry(a) - isEntry(b))) {
      fs.writeFileSync(`${file.path}.${process.pid}`, file.contents);
      fs.renameSync(`${file.path}.${process.pid}`, file.path);
    }
  });
}

export async function buildConsole() {
  await buildCli();
  const sources = [
    "app",
    "components",
    ...fs
      .readdirSync(at("lib"))
      .sort()
      .filter((name) => !SERVER_ONLY.includes(name))
      .map((name) => `lib/${name}`),
    "public",
    "proxy.ts",
    "next.config.js",
    "postcss.config.mjs",
  ];
  await whenStale("dist/console", [...SHARED_SOURCES, ...sources], () => {
    console.error("Building the console. This takes a minute or two, and happens only when its source has changed…");
    run(process.execPath, [binOf("next"), "build"]);
    copyBuild(at(".next"), at("dist/console/.next"));
    if (fs.existsSync(at("public"))) fs.cpSync(at("public"), at("dist/console/public"), { recursive: true });
  });
}

/**
 * Copies what a server needs of Next's build.
 * @param {string} from
 * @param {string} to
 */
function copyBuild(from, to) {
  const unneeded = /^(cache|dev|diagnostics|types|node_modules|build|trace.*)$|\.(map|nft\.json)$/;
  fs.rmSync(path.dirname(to), { recursive: true, force: true });
  fs.cpSync(from, to, { recursive: true, filter: (file) => !unneeded.test(path.relative(from, file)) });
}
