// Checks the Python client: ruff, mypy, then its tests and its example, installed from its folder, against the built
// server. The argument is a folder of programs with python (with pip, setuptools and pandas), ruff and mypy.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { Touchstone } from "@/lib/client";
import { signIn } from "@/test/http";
import { startServer } from "@/test/server";

const [bin] = process.argv.slice(2);
if (!bin) throw new Error("Give the folder that holds python, ruff and mypy.");

// Building a package leaves files in its folder, so this works on a copy.
const scratch = await mkdtemp(path.join(tmpdir(), "touchstone-python-"));
await cp("clients/python", scratch, { recursive: true });
const installed = path.join(scratch, "installed");

async function run(program: string, args: string[], settings = {}) {
  const env = { ...process.env, PYTHONPATH: installed, ...settings };
  const [code] = await once(spawn(path.resolve(bin!, program), args, { cwd: scratch, env, stdio: "inherit" }), "close");
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} failed.`);
}

async function testAgainst(url: string) {
  const { key } = await (await signIn(url)).post("/keys", { name: "Python", kind: "pipeline" });
  const verdicts = [{ column: "score", technique: "llm_judge" as const, version: "scored", passAt: 0.7 }];
  for (const task of ["python", "example_replies"]) {
    const file = new File(["question,answer,score\nHello,Hi,0.8\n"], "scores.csv");
    await new Touchstone({ url, apiKey: key }).import(file, { task, input: "question", output: "answer", verdicts });
  }
  const settings = { TOUCHSTONE_URL: url, TOUCHSTONE_API_KEY: key };
  await run("python", ["-m", "unittest", "discover", "tests"], settings);
  await run("python", [path.resolve("examples/data_frame.py")], settings);
}

try {
  await run("ruff", ["check"]);
  await run("ruff", ["format", "--check"]);
  await run("mypy", []);
  await run("python", ["-m", "pip", "install", "-q", "--no-index", "--no-build-isolation", "--target", installed, "."]);
  const server = await startServer();
  await testAgainst(server.url).finally(() => server.stop());
} finally {
  await rm(scratch, { recursive: true, force: true });
}
