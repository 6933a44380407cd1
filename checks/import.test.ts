import { expect, test } from "vitest";
import { testConsole } from "@/test/console";
import { importNq301 } from "./nq301";

const app = testConsole();

test("NQ301 imports whole, and a second import changes nothing", async () => {
  const owner = await app.person("owner");
  const all = { cases: 1490, verdicts: 4470, labels: 1490 };
  expect(await importNq301(app, owner)).toMatchObject({ rows: 1490, ...all, problems: [], notes: [] });
  expect(await importNq301(app, owner)).toMatchObject({ cases: 0, verdicts: 0, labels: 0, unchanged: all });
});
