import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { routes } from "@/lib/http/routes";
import { openApiDocument } from "@/lib/http/openapi";
import { restoreBackup } from "@/lib/server/features/backup/restore-backup";
import { openDatabase } from "@/lib/server/platform/db";
import manifest from "@/package.json";
import { breakingChanges, unannounced } from "./breaking-changes";
import { testConsole } from "./console";
import { unusedPlace } from "./database";
import { bundleFaults } from "./governance";
import { standingOf } from "./workload";

// What `npm run fixtures` kept of each release, in a folder named after it.
const versions = readdirSync("test/fixtures");

test("this version has its fixtures", () => expect(versions).toContain(manifest.version));

describe.each(versions)("release %s", (version) => {
  const read = (file) => JSON.parse(readFileSync(`test/fixtures/${version}/${file}`, "utf8"));
  const app = testConsole(async () => {
    const { location, remove } = await unusedPlace();
    await restoreBackup(location, `test/fixtures/${version}/backup.gz`);
    const database = await openDatabase(location);
    return { ...database, close: () => database.close().then(remove) };
  });
  const { at, ...standing } = read("standing.json");
  app.now = new Date(at);

  test("a program written against it still works", () => {
    const breaks = breakingChanges(read("openapi.json"), openApiDocument(routes));
    expect(unannounced(breaks, readFileSync("CHANGELOG.md", "utf8"), version)).toEqual([]);
  });

  test("its backup restores with the same calibration and the same ledger", async () => {
    expect(await standingOf(await app.person("owner"))).toEqual(standing);
  });

  test("its decisions still verify", async () => {
    expect(await bundleFaults(await app.person("auditor"))).toEqual([]);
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
});
