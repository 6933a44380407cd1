import { beforeAll, describe, expect, test } from "vitest";
import { testConsole } from "@/test/console";
import { conformanceCases, paaFiles, paaValue, schemaErrors } from "./paa";

const app = testConsole();
const path = "/tasks/inbound_reply_surfacing";
const words = { values: { approve: "pass", revise: "fail" }, passAt: 0.8 };
let owner;
beforeAll(async () => {
  owner = await app.person("owner");
  app.now = new Date("2026-10-01T00:00:00Z");
  await owner.post("/tasks", paaValue("tasks/inbound_reply_surfacing.v1.yaml"));
});

const send = (records) => owner.try.post(`${path}/paa`, { records, ...words });
const evidenceCases = conformanceCases("evidence", "valid/evidence-records");
const faulty = [...evidenceCases, ...conformanceCases("operating", "valid/operating-records")];

describe("PAA's faulty records", () => {
  test("are 21 of evidence and 43 of operation", () => expect([evidenceCases.length, faulty.length]).toEqual([21, 64]));

  test.each(faulty)("$id is refused, at its path", async ({ value, expected }) => {
    const { status, error } = await send([value]);
    const structural = expected.stage === "structural";
    expect([status, error.code]).toEqual([422, structural ? "invalid_input" : "invalid_record"]);
    const placed = error.details.filter((it) => it.path.startsWith(`/records/0${expected.path}`));
    expect(placed).toContainEqual(expect.objectContaining(structural ? {} : { code: expected.code }));
  });
});

test("PAA's valid records are imported once, and go out again as valid records", async () => {
  const operating = paaFiles("valid/operating-records").map(paaValue);
  const records = [...paaFiles("valid/evidence-records").map(paaValue), ...operating];
  expect((await send(records)).body).toMatchObject({ cases: 3, verdicts: 4, labels: 1, operating: 4 });
  expect((await send(records)).body.records).toEqual({ created: 0, unchanged: 9 });
  expect(await owner.get(`${path}/cases/case-1001`)).toMatchObject({
    verdicts: [1, 2].map((attempt) => ({ attempt, verdict: "pass" })),
    gold: [{ property: "response_quality", verdict: "pass" }],
  });
  expect((await owner.get(`${path}/cases/case-1002`)).verdicts).toMatchObject([{ verdict: "fail" }]);
  expect((await owner.get(`${path}/cases/s7:candidate:w2`)).verdicts).toMatchObject([
    { verdict: "pass", score: 0.875 },
  ]);

  const exported = async (kind) => (await owner.get(`${path}/paa?kind=${kind}`)).trim().split("\n").map(JSON.parse);
  const evidence = await exported("evidence-records");
  expect(evidence.map((it) => schemaErrors("evidence-record", it))).toEqual([[], [], [], [], []]);
  expect(await exported("operating-records")).toEqual(expect.arrayContaining(operating));
});
