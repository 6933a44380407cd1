import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { sha256 } from "@/lib/common/digest";
import { canonicalJson, parseJson } from "@/lib/common/json";
import { routes } from "@/lib/http/routes";
import { openApiDocument } from "@/lib/http/openapi";
import { consequencesOf } from "@/lib/rules/governance/briefing";
import { whatGetsThrough } from "@/lib/rules/governance/what-gets-through";
import { whatItCosts } from "@/lib/rules/governance/what-it-costs";
import { readEvidence } from "@/lib/rules/ledger/upgrade";
import { verifyBundle } from "@/lib/rules/ledger/verify-bundle";
import { restoreBackup } from "@/lib/server/features/backup/restore-backup";
import { openDatabase } from "@/lib/server/platform/db";
import manifest from "@/package.json";
import { breakingChanges, unannounced } from "./breaking-changes";
import { testConsole } from "./console";
import { unusedPlace } from "./database";
import { forge, moveCounts } from "./forge";
import { bundleFaults } from "./governance";
import { standingOf } from "./workload";

// What `npm run fixtures` kept of each release, in a folder named after it.
const versions = readdirSync("test/fixtures");

test("this version has its fixtures", () => expect(versions).toContain(manifest.version));

const readJson = (file) => JSON.parse(readFileSync(`test/fixtures/${file}`, "utf8"));

/**
 * What no later version may change. A new version of the rules may correct intervals, and so statuses, which are
 * therefore left out.
 */
const countsOf = ({ tasks, ledger }) => ({
  ledger,
  tasks: Object.entries(tasks).map(([task, { caseCount, evaluators }]) => ({
    task,
    caseCount,
    evaluators: evaluators.map(({ key, counts }) => ({ key, counts })),
  })),
});

describe.each(versions)("release %s", (version) => {
  test("a program written against it still works", () => {
    const breaks = breakingChanges(readJson(`${version}/openapi.json`), openApiDocument(routes));
    expect(unannounced(breaks, readFileSync("CHANGELOG.md", "utf8"), version)).toEqual([]);
  });

  const lines = gunzipSync(readFileSync(`test/fixtures/${version}/motions/bundle.jsonl.gz`))
    .toString()
    .trim()
    .split("\n");

  test("its audit bundle, with every kind of motion, verifies against its head", async () => {
    const { head, entries } = readJson(`${version}/motions/standing.json`).ledger;
    expect(await verifyBundle(lines, head)).toMatchObject({ faults: [], entries, head });
    expect(await verifyBundle(forge(lines, () => {}))).toMatchObject({ faults: [], head });
  });

  test("each of its motions can be told to a governor, in plain words", () => {
    const frozen = lines.flatMap((line) => JSON.parse(line).evidence ?? []).map((it) => readEvidence(JSON.parse(it)));
    expect(new Set(frozen.map(({ facts }) => facts.kind)).size).toBeGreaterThan(8);
    for (const evidence of frozen) {
      const answers = [whatItCosts(evidence), whatGetsThrough(evidence)];
      expect(answers).not.toContainEqual([]);
      const told = [...consequencesOf(evidence), ...answers.flat().flatMap(({ lead, notes }) => [lead, ...notes])];
      expect(told.join(" ")).not.toMatch(/NaN|undefined|null|:llm_judge:|h[io]tl/);
    }
  });

  const factsOf = (first, kind) => first("motion.proposed", kind).evidence.facts;
  const judgeOf = (first) => factsOf(first, "succession").candidate;
  test.each([
    [
      "fewer failures caught",
      (first) => moveCounts(judgeOf(first).overall, -100, 100),
      "do not follow from its counts",
    ],
    ["more failures missed", (first) => moveCounts(judgeOf(first).overall, 0, 50), "do not follow from its counts"],
    ["more labels in a class", (first) => moveCounts(judgeOf(first).classes[0].measure, 900, 0), "do not follow"],
    ["a drift alarm", (first) => (judgeOf(first).alarmStands = true), "check meets_bar is not met"],
    ["another worker's cases", (first) => (factsOf(first, "autonomy").byOthers = 1), "check window_filled is not met"],
    ["no gold on a worker", (first) => (factsOf(first, "worker").labelled = 0), "check enough_gold is not met"],
    ["no vote", (first, drop) => drop(first("motion.voted")), "had 0 of 1 approvals"],
    ["another effect", (first) => (first("worker.approved").event.worker = "w3"), "not the change that motion"],
    ["another rubric", (first) => (first("rubric.saved").event.sha256 = "0"), "not the change that motion"],
    ["no approval", (first, drop) => drop(first("motion.closed")), "no approved motion stands"],
  ])("its audit bundle, rewritten with %s, does not", async (_, change, message) => {
    const { faults } = await verifyBundle(forge(lines, change));
    expect(faults[0].message).toMatch(message);
  });
});

describe.each(versions.flatMap((version) => [version, `${version}/motions`]))("the backup in %s", (folder) => {
  const app = testConsole(async () => {
    const { location, remove } = await unusedPlace();
    await restoreBackup(location, `test/fixtures/${folder}/backup.gz`);
    const database = await openDatabase(location);
    return { ...database, close: () => database.close().then(remove) };
  });
  const { at, ...standing } = readJson(`${folder}/standing.json`);
  app.now = new Date(at);

  test("restores with the same counts and the same ledger head", async () => {
    expect(countsOf(await standingOf(await app.person("owner")))).toEqual(countsOf(standing));
  });

  test("gives each case the group that it would get today, and leaves no blocking judge uncalibrated", async () => {
    const cases = await app.db.query`
      SELECT encode(c.input_digest, 'hex') AS digest, t.input FROM cases c LEFT JOIN case_texts t ON t.case_id = c.id`;
    const digestOf = (input) => input && sha256(canonicalJson(parseJson(input))).slice(0, 16);
    expect(cases.map(({ digest }) => digest)).toEqual(cases.map(({ input }) => digestOf(input)));
    const owner = await app.person("owner");
    for (const task of Object.keys(standing.tasks)) {
      const { evaluators } = await owner.get(`/tasks/${task}/calibration`);
      const trusted = evaluators.filter(({ authority, suspended }) => authority === "blocking" && !suspended);
      expect(trusted.map(({ status }) => status)).not.toContain("uncalibrated");
    }
  });

  test("has entries that can all be read, and decisions that still verify", async () => {
    const auditor = await app.person("auditor");
    const { entries } = await auditor.get("/ledger?limit=500");
    expect(entries.filter(({ event }) => !event)).toEqual([]);
    expect(await bundleFaults(auditor)).toEqual([]);
  });

  test("what it stored can be read through every route that needs no more than a task or a motion", async () => {
    const admin = await app.person(["admin", "owner", "reviewer"]);
    const known = {
      "{task}": Object.keys(standing.tasks),
      "/motions/{id}": (await app.db.orm.motion.findMany()).map(({ id }) => `/motions/${id}`),
    };
    const paths = routes
      .filter(({ method, query }) => method === "GET" && (!query || query.safeParse({}).success))
      .flatMap(({ path }) => {
        const [pattern, values] = Object.entries(known).find(([pattern]) => path.includes(pattern)) ?? ["", [""]];
        return values.map((value) => path.replace(pattern, value));
      })
      .filter((path) => !path.includes("{"));
    expect(paths.length).toBeGreaterThan(50);
    for (const path of paths) await admin.get(path);
  });

  if (!folder.endsWith("/motions")) return;
  test("has an open motion that today's rules decide, in one ledger that verifies", async () => {
    const governor = await app.person("governor");
    const { id, evidenceSha256 } = await app.db.orm.motion.findFirstOrThrow({ where: { status: "open" } });
    const vote = { decision: "approve", evidenceSha256, reason: "Simulated." };
    expect(await governor.post(`/motions/${id}/votes`, vote)).toEqual({ status: "approved" });
    expect(await governor.get(`/ledger/verify?head=${standing.ledger.head}`)).toMatchObject({ ok: true, faults: [] });
    expect(await bundleFaults(governor)).toEqual([]);
  });
});
