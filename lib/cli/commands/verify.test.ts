import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { verifyBundle } from "@/lib/rules/ledger/verify-bundle";
import { testConsole } from "@/test/console";
import { forge, moveCounts } from "@/test/forge";
import { bundleLines, governedTask } from "@/test/governance";
import { runCli } from "@/test/server";

const app = testConsole();
let lines, header, owner;

// A succession, a promotion and a demotion.
beforeAll(async () => {
  const task = await governedTask(app);
  await task.earnHotl();
  await task.owner.post(`${task.path}/demotions`, { reason: "An incident" });
  lines = await bundleLines((owner = task.owner));
  header = JSON.parse(lines[0]);
});

const forged = (change) => forge(lines, change);
const measureOf = (first) => first("motion.proposed").evidence.facts.candidate.overall;

const messages = async (bundle, head?) => (await verifyBundle(bundle, head)).faults.map((it) => it.message).join("\n");

describe("a bundle", () => {
  test("verifies as it is exported, and as the forger leaves it who changes nothing", async () => {
    expect(await verifyBundle(lines)).toMatchObject({ ok: true, decisions: 3, head: header.head });
    expect(await verifyBundle(forged(() => {}))).toMatchObject({ ok: true, head: header.head });
  });

  test("fails at the entry that was changed, dropped or parted from its evidence", async () => {
    const at = lines.findIndex((it) => it.includes("motion.proposed"));
    const { seq } = JSON.parse(lines[at]);
    const firstFault = async (bundle) => (await verifyBundle(bundle)).faults[0];
    const edited = lines.with(at, lines[at].replace("earned", "bought"));
    expect(await firstFault(edited)).toEqual({ seq, message: `Entry ${seq} does not match its hash.` });
    expect((await firstFault(lines.toSpliced(at, 1))).message).toMatch(`Entry ${seq} is missing`);
    for (const bundle of [lines.toSpliced(at - 1, 1), lines.with(at - 1, lines[at - 1].replace(":120", ":121"))]) {
      expect(await firstFault(bundle)).toEqual({ seq, message: expect.stringMatching(/evidence is missing, or does/) });
    }
    expect(await messages(lines.slice(0, -1))).toMatch(/no entry carries it out.*\n.*ends at entry/);
    expect(await messages(lines.with(2, lines[2].slice(0, 40)))).toMatch("Line 3 is neither");
  });

  test.each([
    ["no vote", (first, drop) => drop(first("motion.voted")), "had 0 of 1 approvals"],
    ["a key's vote", (first) => (first("motion.voted").actor.kind = "key"), "other than a person"],
    ["a stranger's vote", (first) => (first("motion.voted").actor.id = "someone"), "had 0 of 1 approvals"],
    ["an auditor's vote", (first) => (first("person.joined").event.roles = ["auditor"]), "had 0 of 1 approvals"],
    ["another task's governor", (first) => (first("person.joined").event.tasks = ["other"]), "had 0 of 1 approvals"],
    [
      "a removed governor's vote",
      (first) => (first("sample.drawn").event = { type: "person.removed", person: first("motion.voted").actor.id }),
      "had 0 of 1 approvals",
    ],
    ["an unmarked own vote", (first) => (first("motion.voted").actor.id = owner.id), "not marked so"],
    [
      "evidence that falls short, under checks that say it does not",
      (first) => (first("motion.proposed").evidence.facts.candidate.overall.logE.tpr = 1),
      "check meets_bar is not met",
    ],
    [
      "a recheck that falls short",
      (first) => (first("motion.closed").evidence.facts.candidate.alarmStands = true),
      "check meets_bar is not met",
    ],
    ["forged counts", (first) => moveCounts(measureOf(first), 0, 30), "do not follow from its counts"],
    ["a narrower interval", (first) => (measureOf(first).tpr.lower += 0.001), "do not follow from its counts"],
    ["a larger e-value", (first) => (measureOf(first).logE.tnr += 1), "do not follow from its counts"],
    ["no tallies", (first) => delete measureOf(first).tallies, "do not follow from its counts"],
    ["another kind of motion", (first) => (first("motion.proposed").event.kind = "policy"), "other than it is"],
    ["an entry under older rules", (first) => delete first("motion.proposed").rules, "goes back from version"],
    ["evidence under older rules", (first) => (first("motion.proposed").evidence.rules = 1), "another version of"],
    ["rules yet to come", (first) => (first("motion.voted").rules = 99), "with a newer Touchstone"],
    ["a lower bar", (first) => (first("motion.proposed").evidence.basis.policy.minTpr = 0.5), "as the ledger then had"],
    ["another effect", (first) => (first("position.changed").event.to = "autonomous"), "not the change that motion"],
    ["an effect with no approval", (first, drop) => drop(first("motion.closed")), "no approved motion stands"],
    [
      "a demotion that goes up",
      (first) => (first("motion.proposed", "demotion").evidence.facts.to = "autonomous"),
      "one position down",
    ],
  ])("rewritten with %s fails, though its chain is whole", async (_, change, message) => {
    const found = await messages(forged(change));
    expect(found).toMatch(message);
    expect(found).not.toMatch(/its hash|is missing:/);
  });

  test("rewritten within the rules is caught only by a head that was kept", async () => {
    const bundle = forged((first) => (first("motion.voted").actor.name = "Someone else"));
    expect(await messages(bundle)).toBe("");
    expect(await messages(bundle, header.head)).toMatch("No entry has the head that you kept");
  });

  test("is not for someone who is limited to some tasks", async () => {
    expect((await (await app.person("auditor", { tasks: ["other"] })).try.get("/ledger/bundle")).status).toBe(403);
  });
});

test("the command exits 0 if it verifies, 2 if it does not, and 1 if there is nothing to verify", async () => {
  const folder = await mkdtemp(path.join(tmpdir(), "touchstone-verify-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const file = path.join(folder, "bundle.jsonl");
  const verify = async (bundle, ...options) => {
    await writeFile(file, bundle.join("\r\n"));
    return runCli(["verify", file, ...options]);
  };

  expect(await verify(lines, "--head", header.head.toUpperCase())).toMatchObject({
    code: 0,
    stdout: `Verified ${header.entries} entries and 3 decisions.\nHead: ${header.head}\n`,
  });
  const unvoted = await verify(
    forged((first, drop) => drop(first("motion.voted"))),
    "--json",
  );
  expect([unvoted.code, JSON.parse(unvoted.stdout)]).toMatchObject([2, { ok: false, faults: [{ seq: 6 }] }]);
  expect(await verify(["id,input"])).toMatchObject({ code: 1, stderr: expect.stringMatching("not an audit bundle") });
  expect(await verify(lines, "--head", "abc")).toMatchObject({ code: 1, stderr: expect.stringMatching("64 hex") });
  expect((await runCli(["verify", "--help"])).stdout).toMatch(/--json[^]*2 {2}it does not verify/);
});
