import { beforeAll, expect, test } from "vitest";
import { groupBy } from "@/lib/common/collections";
import { sha256 } from "@/lib/common/digest";
import { aCase, judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { governedTask } from "@/test/governance";
import { schemaErrors } from "./paa";

const app = testConsole();
const KINDS = {
  declarations: "task",
  "evidence-records": "evidence-record",
  "operating-records": "operating-record",
  "decision-artifacts": "decision-artifact",
  "autonomy-events": "autonomy-event",
};
/** The lines of each kind of export, with their newlines. */
const lines = {};
const records = (kind) => lines[kind].map((line) => JSON.parse(line));
const hashesOf = (kind) => new Map(lines[kind].map((line) => [sha256(line), JSON.parse(line)]));

// Two handoffs and a fallback; promotions that are rejected, withdrawn, left open and approved; an automatic demotion,
// and one by hand along an edge that was not declared.
beforeAll(async () => {
  const task = await governedTask(app, { judges: ["a", "b"], scopes: ["eu", "us"] });
  const { owner, path } = task;
  const fields = { scope: "eu" };
  const promotion = { kind: "autonomy", to: "hotl", scope: "eu" };
  await owner.patch(`${path}/policy`, { minPassRate: 0.5, margin: 0.2, maxEscapeRate: 0 });
  const verdicts = [{ evaluator: judgeKey(), verdict: "pass", costUsd: 0.002, latencyMs: 900 }];
  await task.label({ passes: 120, fails: 40, fields });
  await task.trust("a");
  await task.trust("b");
  await owner.post(`${path}/fallbacks`, { evaluator: judgeKey("b"), reason: "Odd verdicts" });
  await task.vote((await task.propose(promotion)).body, task.governor, "reject");
  await owner.post(`/motions/${(await task.propose(promotion)).body.id}/withdrawal`, { reason: "Not yet" });
  await task.pass(promotion);

  const allowAll = async (ids) => {
    for (const id of ids) await task.ask(id);
  };
  await task.label({ fails: 1, verdicts: () => ({ a: "pass" }), fields, before: allowAll });
  await task.monitor();
  await owner.post(`${path}/demotions`, { scope: "us", reason: "An incident" });
  await task.label({ passes: 50, fails: 30, fields });
  await task.label({ passes: 50, fields });
  await task.propose(promotion);
  await owner.post(`${path}/cases`, { cases: [aCase("costed", {}, { ...fields, verdicts })] });

  for (const kind of Object.keys(KINDS)) lines[kind] = (await owner.get(`${path}/paa?kind=${kind}`)).match(/.*\n/g);
});

test.each(Object.entries(KINDS))("the exported %s are valid under PAA's %s schema", (kind, schema) => {
  expect(records(kind).length).toBeGreaterThan(0);
  expect(records(kind).flatMap((it) => schemaErrors(schema, it))).toEqual([]);
});

test("each motion is one of PAA's sequences, and its events do not drift from its proposal", () => {
  const motions = [...groupBy(records("autonomy-events"), (it) => it.motion_id).values()];
  const told = motions.map((events) => `${events[0].to_position}: ${events.map((it) => it.event).join(" ")}`);
  expect(told).toEqual([
    "hotl: motion_proposed motion_rejected",
    "hotl: motion_proposed motion_rejected",
    "hotl: motion_proposed motion_approved position_changed",
    "hitl: motion_proposed motion_approved position_changed",
    "manual: motion_proposed motion_approved position_changed",
    "hotl: motion_proposed",
  ]);
  for (const [{ id, event, actor, reason, created_at, ...identity }, ...later] of motions) {
    for (const it of later) expect(it).toMatchObject(identity);
  }
});

test("each event follows an edge of the version that it names, and refers to an artifact by its bytes", () => {
  const artifacts = hashesOf("decision-artifacts");
  for (const { declaration_version, scope, from_position, to_position, ...event } of records("autonomy-events")) {
    const declaration = records("declarations").find(({ version }) => version === declaration_version);
    const artifact = artifacts.get(event.evidence_sha256);
    const edge = declaration[artifact.decision.kind];
    expect(declaration.scopes).toContain(scope);
    expect(edge).toMatchObject({ from: from_position, to: to_position });
    expect(event.evidence_ref).toBe(`evidence/paa/${event.evidence_sha256}/evidence.json`);
    expect(artifact).toMatchObject({ declaration_version, scope, policy: { id: edge.report ?? edge.trigger } });
  }
});

test("an artifact includes each record once, and every record is of an evaluator as its version declared it", () => {
  const evidence = hashesOf("evidence-records");
  const included = records("decision-artifacts").map((it) => it.included_evidence.map((ref) => ref.evidence_sha256));
  expect(included.slice(0, 5).map(({ length }) => length)).toEqual([160, 160, 160, 1, 0]);
  for (const hashes of included) expect([...new Set(hashes)].filter((it) => evidence.has(it))).toEqual(hashes);

  const declared = new Map(records("declarations").map(({ version, evaluators }) => [version, evaluators]));
  expect([...declared.keys()]).toEqual([1, 2, 3, 4, 5]);
  for (const it of evidence.values()) expect(declared.get(it.declaration_version)).toContainEqual(it.evaluator);
});
