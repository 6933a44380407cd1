import { advisoryEvaluator, goldEvaluator } from "@/lib/rules/declarations";
import { verifyBundle } from "@/lib/rules/ledger/verify-bundle";
import { aCase, judgeKey, newTask, putLabels } from "./builders";

export const person = goldEvaluator("quality", "blocking");
export const EXACT = "schema:deterministic:x";
export const exact = {
  ...advisoryEvaluator({ property: "schema", technique: "deterministic", version: "x" }),
  authority: "blocking",
};

let batches = 0;

/** A task with an owner and a governor, and the steps that tests of governance keep taking. */
export async function governedTask(app, options = {}, people = {}) {
  const owner = people.owner ?? (await app.person(["owner", "reviewer"]));
  const governor = people.governor ?? (await app.person("governor"));
  const task = await newTask(owner, options);
  const { path, name } = task;
  const judges = options.judges ?? ["a"];

  const steps = {
    ...task,
    owner,
    governor,
    read: () => owner.get(path),
    authorities: async () =>
      Object.fromEntries((await steps.read()).evaluators.map((it) => [it.version, it.authority])),
    monitor: () => owner.post(`${path}/monitor`),
    propose: (proposal) => owner.try.post(`${path}/motions`, { reason: "It has earned it", ...proposal }),
    vote: ({ id, evidenceSha256 }, voter = governor, decision = "approve") =>
      voter.try.post(`/motions/${id}/votes`, { decision, evidenceSha256, reason: "I read the evidence" }),
    unmet: async (proposal) =>
      (await owner.post(`${path}/motions/preview`, proposal)).checks.filter(({ ok }) => !ok).map((it) => it.name),

    async pass(proposal) {
      const proposed = await steps.propose(proposal);
      const voted = proposed.error ? proposed : await steps.vote(proposed.body);
      if (voted.body.status !== "approved") throw new Error(JSON.stringify(voted.body));
      return proposed.body;
    },
    trust: (version = "a") => steps.pass({ kind: "succession", candidate: judgeKey(version) }),

    /** Sends cases, draws them all, and labels them. Each judge agrees with gold unless `verdicts` says otherwise. */
    async label({
      passes = 0,
      fails = 0,
      verdicts = () => ({}),
      fields = {},
      before = async () => {},
      confirmFails = false,
    }) {
      app.advance(0.0001);
      const batch = ++batches;
      const gold = Array.from({ length: passes + fails }, (_, at) => [`b${batch}-${at}`, at < fails ? "fail" : "pass"]);
      const cases = gold.map(([id, truth], at) => {
        const given = { ...Object.fromEntries(judges.map((it) => [it, truth])), ...verdicts(truth, at) };
        return aCase(id, Object.fromEntries(Object.entries(given).filter(([, it]) => it)), fields);
      });
      await owner.post(`${path}/cases`, { cases });
      await before(cases.map(({ id }) => id));
      const waiting = await app.db.orm.case.findMany({
        where: { taskId: (await app.db.orm.task.findUnique({ where: { name } })).id },
      });
      await owner.post(`${path}/samples`, {
        properties: ["quality"],
        size: Math.min(5_000, waiting.length),
        confirmFails,
      });
      await putLabels(app, owner, name, Object.fromEntries(gold));
      return cases.map(({ id }) => id);
    },

    /** A task at hotl whose judge `a` has blocking authority. */
    async earnHotl(fields = {}) {
      await owner.patch(`${path}/policy`, { minPassRate: 0.5 });
      await steps.label({ passes: 120, fails: 40, fields });
      await steps.trust();
      await steps.pass({ kind: "autonomy", to: "hotl", scope: fields.scope });
      app.advance(0.001);
    },

    ask: (id) => owner.post(`${path}/cases/${id}/gate`),
    /** Sends a case and asks the gate, giving its decision and reasons as one text, such as "hold hitl". */
    async gate(id, verdicts?, fields?) {
      if (verdicts)
        await owner.post(`${path}/cases`, { cases: [aCase(`${id}`, verdicts, { input: `${name} ${id}`, ...fields })] });
      const { decision, reasons } = await steps.ask(id);
      return [decision, ...reasons.map(({ code }) => code)].join(" ");
    },
  };
  return steps;
}

export async function taskAtHotl(app, options?, fields?) {
  const task = await governedTask(app, options);
  await task.earnHotl(fields);
  return task;
}

export const bundleLines = async (reader) => (await reader.get("/ledger/bundle")).trimEnd().split("\n");

export const bundleFaults = async (reader) => (await verifyBundle(await bundleLines(reader))).faults;
