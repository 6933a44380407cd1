import { judgeKey, putLabels } from "./builders";
import { trainAndRegister, trainDraft } from "./classifiers";
import { governedTask } from "./governance";
import { reply } from "./replies";

export const truthOf = (number) => (number % 3 ? "pass" : "fail");
export const numbers = (count, from = 0) => Array.from({ length: count }, (_, at) => from + at);
export const unjudged = (number) => reply(number, truthOf(number) === "fail");
export const verdictOn = (number) => ({ evaluator: judgeKey(), verdict: truthOf(number), costUsd: 0.02 });

/** A task whose cases are all drawn and labelled. Judge a, which runs elsewhere, is always right and costs 2 cents. */
export async function labelledReplies(app, owner, count, { gold = truthOf, cases = unjudged } = {}) {
  const task = await governedTask(app, {}, { owner });
  const { path, name } = task;
  const send = (cases) => (app.advance(0.001), owner.post(`${path}/cases`, { cases }));
  await send(numbers(count).map((it) => ({ ...cases(it), class: `c${it % 2}`, verdicts: [verdictOn(it)] })));
  await owner.post(`${path}/samples`, { properties: ["quality"], size: count, confirmFails: false });
  await putLabels(app, owner, name, Object.fromEntries(numbers(count).map((it) => [`r${it}`, gold(it)])));
  app.advance(0.001);
  return {
    ...task,
    send,
    train: (version, method) => trainDraft(app, owner, path, "quality", version, method),
    register: (version, method) => trainAndRegister(app, owner, path, "quality", version, method),
    verdict: async (id, key) =>
      (await owner.get(`${path}/cases/${id}`)).verdicts.findLast((it) => it.evaluator === key),
    gate: async (id) => (await owner.post(`${path}/cases/${id}/gate`, {})).decision,
    offers: async () => (await owner.get(`${path}/training-offers`)).offers.map(({ step }) => step),
  };
}
