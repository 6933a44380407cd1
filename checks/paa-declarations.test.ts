import { beforeAll, expect, test } from "vitest";
import { testConsole } from "@/test/console";
import { conformanceCases, paaFiles, paaText } from "./paa";

const app = testConsole();
let owner;
beforeAll(async () => void (owner = await app.person("owner")));

const cases = conformanceCases("task", "tasks");
const ofStage = (stage) => cases.filter(({ expected }) => expected.stage === stage);
const dryRun = (declaration, headers?) => owner.try.post("/tasks?dryRun=true", declaration, headers);

test("the reference holds 4 declarations, 15 pinned variants and 48 faulty ones", () => {
  const sizes = [paaFiles("tasks"), ...["pinned", "structural", "semantic"].map(ofStage)].map((it) => it.length);
  expect(sizes).toEqual([4, 15, 37, 11]);
});

test.each(paaFiles("tasks"))("%s validates", async (file) => {
  expect(await dryRun(paaText(file), { "content-type": "application/yaml" })).toMatchObject({ status: 200 });
});

test.each(ofStage("pinned"))("$id validates", async ({ value }) => {
  expect(await dryRun(value)).toMatchObject({ status: 200 });
});

test.each(ofStage("structural"))("$id is refused, at or within its path", async ({ value, expected }) => {
  const { status, error } = await dryRun(value);
  expect(status).toBe(422);
  expect(error.details.filter(({ path }) => path.startsWith(expected.path))).not.toEqual([]);
});

test.each(ofStage("semantic"))("$id is refused with its code and path", async ({ value, expected: { code, path } }) => {
  const { status, error } = await dryRun(value);
  expect(status).toBe(422);
  expect(error.details).toContainEqual({ code, path, message: expect.any(String) });
});

test("a dry run stores nothing", async () => expect((await owner.get("/tasks")).tasks).toEqual([]));
