import fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { DAY_MS } from "@/lib/common/time";
import { isBlockingJudge } from "@/lib/rules/evaluators";
import { applyEntry } from "@/lib/rules/task-state";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { judge, judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { bundleFaults, governedTask } from "@/test/governance";

// Random acts run against the API and against a model of who holds what power. The model knows no statistics: it
// allows a motion to be refused, and allows nothing to be gained but by the votes that it has counted itself.

const app = testConsole();
afterAll(() => vi.unstubAllEnvs());

const POSITIONS = ["manual", "hitl", "hotl", "autonomous"];
const POLICY = { minTpr: 0.5, minTnr: 0.5, minPassRate: 0.5, margin: 0.5, minLabels: 10 };
const ATTRIBUTION_MS = 7 * DAY_MS;
const GOVERNORS = ["first", "second", "both"];
const EDITS = {
  "bad judge blocks": ({ evaluators }) => ({
    evaluators: evaluators.map((it) => (it.version === "bad" ? { ...it, authority: "blocking" } : it)),
  }),
  "start autonomous": () => ({ initial_position: "autonomous" }),
  automatic: ({ promotion }) => ({ promotion: { ...promotion, execution: "automatic" } }),
};

const one = (...values) => fc.constantFrom(...values);
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const act = (name, fields = {}) => fc.record({ name: one(name), ...fields });
const version = one("a", "b", "a", "b", "bad");
const worker = one("w1", "w2");
const succession = fc.record({ kind: one("succession"), version });
const wish = weighted(
  [5, succession],
  [3, fc.record({ kind: one("autonomy"), to: one("hotl", "hotl", "hotl", "autonomous") })],
  [3, fc.record({ kind: one("worker"), worker })],
  [1, fc.record({ kind: one("policy"), quorum: one(1, 2) })],
  [2, fc.record({ kind: one("declaration"), edit: one(...Object.keys(EDITS)) })],
);
const acts = weighted(
  [8, act("carry", { wish })],
  [4, act("propose", { wish, by: one("both", "both", "owner", "first", "key") })],
  [
    6,
    act("vote", {
      back: one(0, 0, 0, 1),
      by: one(...GOVERNORS, "both", "owner", "key"),
      approve: one(true, true, false),
    }),
  ],
  [1, act("allowSelfApproval")],
  [3, act("wait", { days: one(1, 8, 8, 31) })],
  [3, act("label", { worker, drifts: one(false, false, false, true) })],
  [2, act("monitor")],
  [2, act("gate")],
  [1, act("demote")],
  [2, act("fallBack")],
  [1, act("addAdviser")],
  [1, act("setQuorum", { quorum: one(1, 2) })],
);

const fixed = (name, fields) => fc.constant({ name, ...fields });
const ownVote = fixed("vote", { back: 0, by: "both", approve: true });
/** Single acts, and a few short series that chance alone would seldom put in order. */
const series = weighted(
  [14, fc.tuple(acts)],
  [1, fc.tuple(fixed("allowSelfApproval"), act("propose", { wish, by: one("both") }), ownVote)],
  [2, fc.tuple(act("propose", { wish, by: one("owner") }), acts, ownVote)],
  [
    1,
    fc.tuple(fixed("wait", { days: 31 }), fixed("gate"), act("label", { worker }), act("carry", { wish: succession })),
  ],
);

/** What the runs came across, so that a test in which nothing happens cannot pass. */
const seen = new Set();

async function startRun(people) {
  const task = await governedTask(app, { judges: ["a", "b", "bad"] }, { owner: people.owner, governor: people.first });
  await task.owner.patch(`${task.path}/policy`, POLICY);
  vi.stubEnv("TOUCHSTONE_SELF_APPROVAL", "false");
  const power = { position: "hitl", blocking: [], suspended: [], worker: undefined, quorum: 1, automatic: false };
  /** `revision` rises with each change that makes an open motion stale. */
  const model = { revision: 0, selfApproval: false, newest: "", labelledAt: 0, replaced: {}, handoffs: [], swaps: [] };
  const motions = [];
  const state = async () => (await loadTask(app.db, task.name)).state;
  const without = (list, item) => list.filter((it) => it !== item);

  function approveWorker(next, isSwap) {
    if (isSwap) model.swaps.push(+app.now);
    power.worker = next;
  }

  /** Carries out in the model what the console has just approved, and holds it to the rules that need no statistics. */
  function land(wish) {
    seen.add(wish.kind);
    if (wish.kind === "succession") {
      expect(wish.version).not.toBe("bad");
      expect(app.now - model.labelledAt).toBeLessThanOrEqual(30 * DAY_MS);
      model.handoffs.push(+app.now);
      if (power.blocking.includes(wish.version)) {
        seen.add("lift");
        return (power.suspended = without(power.suspended, wish.version));
      }
      model.replaced[wish.version] = power.blocking;
      Object.assign(power, { blocking: [wish.version], suspended: [] });
    } else if (wish.kind === "autonomy") {
      expect([power.position, wish.to, power.suspended]).toEqual(["hitl", "hotl", []]);
      power.position = "hotl";
      approveWorker(model.newest, power.worker !== undefined && power.worker !== model.newest);
    } else if (wish.kind === "worker") approveWorker(wish.worker, true);
    else if (wish.kind === "policy") power.quorum = wish.quorum;
    else if (wish.edit === "automatic") power.automatic = true;
    else {
      expect(wish.edit).toBe("bad judge blocks");
      for (const list of ["blocking", "suspended"]) power[list] = [...power[list], "bad"];
    }
    model.revision++;
  }

  async function proposalOf({ kind, version, edit, quorum, ...rest }) {
    if (kind === "succession") return { kind, candidate: judgeKey(version) };
    if (kind === "policy") return { kind, policy: { quorum } };
    if (kind !== "declaration") return { kind, ...rest };
    const { declaration, latestVersion } = await state();
    const next = { ...declaration, ...EDITS[edit](declaration), version: latestVersion + 1 };
    if ((await task.owner.post("/tasks", next)).status === "active") model.revision++;
    return { kind, version: next.version };
  }

  const run = {
    async propose({ wish, by }) {
      const proposal = { ...(await proposalOf(wish)), reason: "At random" };
      const { status, body, error } = await people[by].try.post(`${task.path}/motions`, proposal);
      if (by === "first" || by === "key") return void expect(status).toBe(403);
      if (error) {
        for (const { name, ok } of error.details) if (!ok) seen.add(`unmet ${name}`);
        return void expect(error.code).toBe("not_eligible");
      }
      expect(body.checks.filter(({ ok }) => !ok)).toEqual([]);
      const landsAlone = wish.kind === "autonomy" && power.automatic;
      expect(body.status).toBe(landsAlone ? "approved" : "open");
      if (landsAlone) return void land(wish);
      return motions.push({ ...body, wish, by, revision: model.revision, voters: [], open: true });
    },
    async vote({ back, by, approve }) {
      const motion = motions.at(-1 - back);
      if (!motion) return;
      const { status, body, error } = await task.vote(motion, people[by], approve ? "approve" : "reject");
      if (!GOVERNORS.includes(by) || (by === motion.by && !model.selfApproval)) {
        seen.add(by === "both" ? "own vote refused" : `${by} refused`);
        return expect(status).toBe(403);
      }
      if (!motion.open || motion.revision !== model.revision || motion.voters.includes(by)) {
        seen.add(error?.code);
        return expect(status).toBe(409);
      }
      motion.voters.push(by);
      const counted = model.selfApproval ? motion.voters : without(motion.voters, motion.by);
      motion.open = approve && counted.length < power.quorum;
      if (!approve || motion.open) return expect(body.status).toBe(approve ? "open" : "rejected");
      if (error) return expect(error.code).toBe("stale");
      expect(body.status).toBe("approved");
      const own = motion.voters.includes(motion.by);
      expect((await task.owner.get(`/motions/${motion.id}`)).selfApproved).toBe(own);
      if (own) seen.add("self-approved");
      land(motion.wish);
    },
    async carry({ wish }) {
      if (!(await run.propose({ wish, by: "owner" }))) return;
      for (const by of GOVERNORS.slice(0, power.quorum)) await run.vote({ back: 0, by, approve: true });
    },
    allowSelfApproval: () => vi.stubEnv("TOUCHSTONE_SELF_APPROVAL", String((model.selfApproval = !model.selfApproval))),
    wait: ({ days }) => app.advance(days),
    async label({ worker, drifts }) {
      const verdicts = (truth) => ({ bad: truth === "pass" ? "fail" : "pass", ...(drifts && { a: "pass" }) });
      await task.label({ passes: 45, fails: 15, verdicts, fields: { worker } });
      Object.assign(model, { newest: worker, labelledAt: +app.now });
    },
    async monitor() {
      await task.monitor();
      if (!power.automatic || (await state()).positions[0].position === power.position) return;
      const [{ id }] = (await task.owner.get(`/motions?task=${task.name}`)).motions;
      const { status, checks } = await task.owner.get(`/motions/${id}`);
      expect([status, checks.every(({ ok }) => ok)]).toEqual(["approved", true]);
      land({ kind: "autonomy", to: "hotl" });
    },
    async gate() {
      const answer = await task.gate(`g${+app.advance(0.0001)}`, { a: "pass", b: "pass" }, { worker: model.newest });
      if (!answer.startsWith("allow")) return;
      seen.add("allow");
      expect(power).toMatchObject({ position: "hotl", suspended: [], worker: model.newest });
    },
    async demote() {
      const { status } = await people.second.try.post(`${task.path}/demotions`, { reason: "At random" });
      expect(status).toBe(power.position === "manual" ? 409 : 200);
      if (status === 409) return;
      power.position = POSITIONS[POSITIONS.indexOf(power.position) - 1];
      model.revision++;
    },
    async fallBack() {
      const [fallen] = power.blocking;
      if (!fallen) return;
      const { restored } = await task.owner.post(`${task.path}/fallbacks`, {
        evaluator: judgeKey(fallen),
        reason: "At random",
      });
      const heirs = restored ? [restored.split(":")[2]] : [];
      expect(without(model.replaced[fallen] ?? [], "bad")).toEqual(expect.arrayContaining(heirs));
      seen.add(restored ? "predecessor returned" : "people decide");
      for (const key of Object.keys(model.replaced)) model.replaced[key] = without(model.replaced[key], fallen);
      power.blocking = [...without(power.blocking, fallen), ...heirs];
      power.suspended = without(power.suspended, fallen);
      model.revision++;
    },
    addAdviser: () => task.owner.post(`${task.path}/evaluators`, judge(`adviser-${++model.revision}`)),
    async setQuorum({ quorum }) {
      const { status } = await task.owner.try.patch(`${task.path}/policy`, { quorum });
      if (quorum === power.quorum) return;
      expect(status).toBe(power.blocking.length || power.position === "hotl" ? 409 : 200);
      if (status === 409) return;
      power.quorum = quorum;
      model.revision++;
    },

    /** The console holds exactly the model's powers, less any that a suspension has taken. */
    async compare() {
      const { positions, declaration, suspended, workers, policy } = await state();
      const real = {
        position: positions[0].position,
        blocking: declaration.evaluators.filter(isBlockingJudge).map((it) => it.version),
        suspended: suspended.map((key) => key.split(":")[2]),
        worker: workers[0]?.worker,
        quorum: policy.quorum,
        automatic: declaration.promotion.execution === "automatic",
      };
      expect(real).toEqual({
        ...power,
        blocking: power.blocking.toSorted(),
        suspended: expect.arrayContaining(power.suspended),
      });
      power.suspended = real.suspended;
    },
    async finish() {
      const gaps = model.handoffs.flatMap((handoff) => model.swaps.map((swap) => Math.abs(handoff - swap)));
      expect(gaps.filter((gap) => gap < ATTRIBUTION_MS)).toEqual([]);
      if (gaps.length) seen.add("both a swap and a handoff");
      const entries = await app.db.orm.ledgerEntry.findMany({ where: { task: task.name }, orderBy: { seq: "asc" } });
      expect(entries.reduce((so, { body }) => applyEntry(so, JSON.parse(body)), null)).toEqual(await state());
    },
  };
  return run;
}

test("no sequence of acts gains power but by the rules, and the ledger rebuilds what it leaves", async () => {
  const people = {
    owner: await app.person(["owner", "reviewer"]),
    both: await app.person(["owner", "governor"]),
    first: await app.person("governor"),
    second: await app.person("governor"),
    key: await app.key("pipeline"),
  };
  await fc.assert(
    fc.asyncProperty(fc.array(series, { minLength: 30, maxLength: 30 }), async (sequence) => {
      const run = await startRun(people);
      await run.label({ worker: "w1" });
      for (const { name, ...given } of sequence.flat()) {
        await run[name](given);
        await run.compare();
      }
      await run.finish();
    }),
    { seed: 5, numRuns: 12, endOnFailure: true },
  );

  expect((await people.owner.get("/ledger/verify")).faults).toEqual([]);
  expect(await bundleFaults(people.owner)).toEqual([]);
  const wanted = [
    ...["succession", "lift", "autonomy", "worker", "policy", "declaration"],
    ...["key refused", "own vote refused", "self-approved", "stale", "unmet attribution", "unmet position_earned"],
    ...["predecessor returned", "people decide", "allow", "both a swap and a handoff"],
  ];
  expect(wanted.filter((it) => !seen.has(it))).toEqual([]);
}, 600_000);
