import { aCase, judgeKey, newTask, putLabels, queuedCases } from "./builders";

/** A task that is fed runs of `[count, gold, verdicts, fields?]`, so that every right value can be worked out by hand. */
export async function judgedTask(app, options = {}) {
  const owner = await app.person("owner");
  const task = await newTask(owner, options);
  const { path, name } = task;
  const truth = {};
  let sent = 0;

  const steps = {
    ...task,
    owner,
    /** `verdicts` is judge a's verdict, or each judge's by version, or a list of whole verdicts. */
    async send(daysAgo, ...runs) {
      const cases = runs.flatMap(([count, gold, verdicts, fields]) =>
        Array.from({ length: count }, () => {
          truth[++sent] = gold;
          const facts = { occurredAt: app.daysAgo(daysAgo).toISOString(), ...fields };
          if (Array.isArray(verdicts)) return aCase(sent, {}, { ...facts, verdicts });
          return aCase(sent, typeof verdicts === "string" ? { a: verdicts } : verdicts, facts);
        }),
      );
      await owner.post(`${path}/cases`, { cases });
      return cases.map(({ id }) => id);
    },
    /** Draws a sample, by default of all that none covers, and gives the first `labels` in its queue their gold. */
    async label({ labels = Infinity, ...design } = {}) {
      await owner.post(`${path}/samples`, { properties: ["quality"], size: 5_000, ...design });
      const ids = (await queuedCases(app, name)).slice(0, labels);
      await putLabels(app, owner, name, Object.fromEntries(ids.map((id) => [id, truth[id]])));
    },
    async labelled(daysAgo, ...runs) {
      await steps.send(daysAgo, ...runs);
      await steps.label();
    },
    read: (what, query = {}) =>
      owner.get(`${path}/${what}?${new URLSearchParams({ evaluator: judgeKey(), ...query })}`),
  };
  return steps;
}

/** Runs in which judge a is always right: enough to meet the default bars. */
export const flawless = (fields?) => [
  [40, "fail", "fail", fields],
  [40, "pass", "pass", fields],
];
