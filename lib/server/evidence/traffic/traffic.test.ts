import fc from "fast-check";
import { expect, test } from "vitest";
import { utcDay } from "@/lib/common/time";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { aCase, judgeKey, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { sumVerdicts, sumVerdictsByClass } from "./sum-verdicts";

const app = testConsole();

const HOUR = 3_600_000;
const hour = fc.integer({ min: 0, max: 16 }).map((steps) => new Date(Date.UTC(2026, 4, 1) + steps * 6 * HOUR));
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });

const attempt = fc.record({
  verdict: fc.constantFrom("pass", "fail", "insufficient-evidence", "error", "error"),
  costUsd: maybe(fc.constantFrom(0, 0.25, 2)),
  latencyMs: maybe(fc.nat(900)),
  /** How many requests after the attempt before it this one arrives. */
  delay: fc.nat(1),
});
const history = fc.array(
  fc.record({
    occurredAt: hour,
    class: maybe(fc.constantFrom("long", "short")),
    worker: maybe(fc.constantFrom("w1", "w2")),
    attempts: fc.record({ a: fc.array(attempt, { maxLength: 3 }), b: fc.array(attempt, { maxLength: 3 }) }),
  }),
  { minLength: 5, maxLength: 25, size: "max" },
);
const slice = fc.record({ from: maybe(hour), to: maybe(hour), worker: fc.constantFrom(undefined, undefined, "w1") });

async function send(owner, path, cases) {
  const requests = [[], [], [], []];
  for (const [id, { attempts }] of cases.entries()) {
    for (const [version, list] of Object.entries(attempts)) {
      let request = 0;
      for (const [at, { delay, ...given }] of list.entries()) {
        requests[(request += delay)].push({
          case: String(id),
          evaluator: judgeKey(version),
          attempt: at + 1,
          ...given,
        });
      }
    }
  }
  await owner.post(`${path}/cases`, { cases: cases.map(({ attempts, ...fields }, id) => aCase(id, {}, fields)) });
  // Each request also repeats the one before it.
  for (const at of requests.keys()) {
    await owner.post(`${path}/verdicts`, { verdicts: [...(requests[at - 1] ?? []), ...requests[at]] });
  }
}

function recount(cases, evaluators, { from, to, worker }, by) {
  const rows = new Map();
  for (const it of cases) {
    if (it.occurredAt < from || it.occurredAt >= to || (worker && it.worker !== worker)) continue;
    for (const { id, version } of evaluators) {
      const attempts = it.attempts[version];
      if (!attempts.length) continue;
      const about = by === "day" ? { day: utcDay(it.occurredAt) } : { class: it.class ?? null, otherClasses: 0 };
      const place = { evaluatorId: id, ...about };
      const none = { pass: 0, fail: 0, abstained: 0, error: 0, costUsd: 0, costed: 0, latencyMs: 0, timed: 0 };
      const row = rows.get(JSON.stringify(place)) ?? { ...place, ...none };
      rows.set(JSON.stringify(place), row);
      const verdict = attempts.find(({ verdict }) => verdict !== "error")?.verdict ?? "error";
      row[verdict === "insufficient-evidence" ? "abstained" : verdict]++;
      for (const { costUsd, latencyMs } of attempts) {
        if (costUsd !== undefined) [row.costUsd, row.costed] = [row.costUsd + costUsd, row.costed + 1];
        if (latencyMs !== undefined) [row.latencyMs, row.timed] = [row.latencyMs + latencyMs, row.timed + 1];
      }
    }
  }
  return new Set(rows.values());
}

test("the rollups equal a recount over any range, with late, retried and repeated verdicts", async () => {
  const owner = await app.person("owner");
  const property = fc.asyncProperty(history, fc.array(slice, { minLength: 6, maxLength: 6 }), async (cases, slices) => {
    const { name, path } = await newTask(owner, { judges: ["a", "b"] });
    await send(owner, path, cases);
    const judges = (await loadTask(app.db, name)).evaluators.filter(({ technique }) => technique !== "human");
    const ids = judges.map(({ id }) => id);
    for (const it of [{}, ...slices]) {
      expect(new Set(await sumVerdicts(app.db, ids, it, ["day"]))).toEqual(recount(cases, judges, it, "day"));
      expect(new Set(await sumVerdictsByClass(app.db, ids, it, { cap: 1 }))).toEqual(
        recount(cases, judges, it, "class"),
      );
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 15 });
});

test("traffic is counted by class or by UTC day", async () => {
  const owner = await app.person("owner");
  const { path } = await newTask(owner);
  const cases = [
    aCase(1, { a: "pass" }, { class: "long", occurredAt: "2026-05-01T23:30:00-02:00" }),
    aCase(2, { a: "insufficient-evidence" }, { class: "long", occurredAt: "2026-05-01T23:30:00Z" }),
    aCase(3, { a: "error" }, { occurredAt: "2026-05-02" }),
  ];
  await owner.post(`${path}/cases`, { cases });
  const row = (fields) => ({ evaluator: judgeKey(), pass: 0, fail: 0, abstained: 0, error: 0, ...fields });
  const rows = async (query) => (await owner.get(`${path}/traffic?${query}`)).rows;

  expect(await rows("by=class")).toEqual([
    row({ class: null, error: 1 }),
    row({ class: "long", pass: 1, abstained: 1 }),
  ]);
  expect(await rows("by=day")).toEqual([
    row({ day: "2026-05-01", abstained: 1 }),
    row({ day: "2026-05-02", pass: 1, error: 1 }),
  ]);
  expect(await rows("by=day&from=2026-05-02&to=2026-05-02&class=long")).toEqual([row({ day: "2026-05-02", pass: 1 })]);
  expect(await rows("by=day&from=2027-01-01")).toEqual([]);
  for (const query of ["", "by=week", "by=day&from=2026-05-03&to=2026-05-01", "by=day&evaluator=x", "by=day&to=soon"]) {
    expect((await owner.try.get(`${path}/traffic?${query}`)).status).toBe(422);
  }
});
