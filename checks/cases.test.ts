import { beforeAll, expect, test } from "vitest";
import { testConsole } from "@/test/console";
import { importFile } from "@/test/imports";
import { importNq301, JUDGES, nq301Mapping } from "./nq301";

const app = testConsole();
let owner, path;
beforeAll(async () => {
  owner = await app.person("owner");
  ({ path } = await importNq301(app, owner));
});

test("NQ301's two annotators dispute 195 of 1,483 answers, with a kappa of .7347", async () => {
  const labels = [{ column: "annotator1" }, { column: "annotator2" }];
  const both = await importNq301(app, owner, { task: "annotators", labels });
  expect(await owner.get(`${both.path}/agreement?property=correctness`)).toMatchObject({
    overlapped: 1_483,
    disputed: 195,
    pairs: [{ a: "annotator1", b: "annotator2", cases: 1_483, kappa: expect.closeTo(0.7347, 4) }],
  });
  expect(await owner.get(`${both.path}/case-count?gold=disputed`)).toEqual({ count: 195, exact: true });
});

test("each cell of gpt-4's confusion matrix opens as many cases as it says", async () => {
  const cells = { fail: { fail: 583, pass: 89, abstained: 2 }, pass: { fail: 137, pass: 679, abstained: 0 } };
  for (const [gold, row] of Object.entries(cells)) {
    for (const [verdict, count] of Object.entries(row)) {
      const query = new URLSearchParams({ evaluator: JUDGES.gpt4, gold, verdict, counted: "true" });
      expect(await owner.get(`${path}/case-count?${query}`)).toEqual({ count, exact: true });
    }
  }
});

test.each(["csv", "jsonl", "xlsx"])("exported as %s and imported again, it gives the same counts", async (format) => {
  const file = await (await owner.send("GET", `${path}/export?format=${format}`)).arrayBuffer();
  const verdicts = nq301Mapping().verdicts.map(({ technique, version }) => ({
    column: `correctness:${technique}:${version}`,
    technique,
    version,
  }));
  const columns = { id: "id", input: "input", output: "output", reference: "reference", class: "class" };
  const mapping = { ...nq301Mapping(), ...columns, task: `from_${format}`, verdicts, labels: [{ column: "gold" }] };
  await importFile(app, owner, mapping, file, `nq301.${format}`);
  const counts = async (at) => (await owner.get(`${at}/calibration`)).evaluators.map((it) => [it.key, it.counts]);
  expect(await counts(path)).toHaveLength(3);
  expect(await counts(`/tasks/from_${format}`)).toEqual(await counts(path));
});
