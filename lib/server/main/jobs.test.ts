import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { jobs } from "./jobs";

test("every job that is defined is in the registry, without which it would never run", () => {
  const defined = readdirSync("lib/server", { recursive: true })
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .flatMap((file) => readFileSync(`lib/server/${file}`, "utf8").match(/= define\w*Job\b/g) ?? []);
  expect(new Set(jobs.map(({ name }) => name)).size).toBe(defined.length);
});
