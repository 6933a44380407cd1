import { afterEach, beforeAll, beforeEach } from "vitest";
import { sweepEvaluators } from "@/lib/server/work/runner/run-evaluator";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { aCase, newTask } from "./builders";
import { startModelServer } from "./model-server";

export const SECRET = "sk-test-0123456789";
export const many = (count, from = 0) => Array.from({ length: count }, (_, at) => aCase(from + at));

/** For tests of the runner: `rig` holds an owner, an admin, and a model server that is new for each test. */
export function runnerRig(app) {
  const rig = {};
  let endpoints = 0;
  beforeAll(
    async () =>
      void Object.assign(rig, { owner: await app.person(["owner", "reviewer"]), admin: await app.person("admin") }),
  );
  beforeEach(async () => void (rig.mock = await startModelServer()));
  afterEach(() => rig.mock.close());

  const jobContext = (signal = new AbortController().signal) => ({ db: app.db, now: app.now, signal });
  const work = async () => (await runQueuedJobs(app.db, app.now), app.advance(0.01));
  const sweep = async (job = sweepEvaluators) => (await job.run(jobContext()), work());

  /** A task with a draft, which is a judge on the mock unless `method` is a check. */
  async function setUp({ endpoint: settings = {}, method = {}, rubric, task: changes, register } = {}) {
    const task = await newTask(rig.owner, changes);
    const body = { url: rig.mock.url, models: [{ name: "m", inputUsd: 1, outputUsd: 10 }], retries: 0, ...settings };
    const endpoint = await rig.admin.post("/endpoints", { name: `e${++endpoints}`, secret: SECRET, ...body });
    if (rubric) await rig.owner.post(`${task.path}/rubrics`, { ref: "quality_rubric", ...rubric });
    const judge = {
      kind: "judge",
      endpoint: endpoint.name,
      model: "m",
      prompt: "Is it right?",
      maxTokens: 100,
      rubric: rubric && { ref: "quality_rubric" },
    };
    const draft = { property: "quality", version: "new", method: method.kind ? method : { ...judge, ...method } };
    const { id } = await rig.owner.post(`${task.path}/runnables`, draft);
    const at = `${task.path}/runnables/${id}`;
    if (register) await rig.owner.post(`${at}/registration`, register);
    const send = (cases) => rig.owner.post(`${task.path}/cases`, { cases });
    const verdictsOn = async (id) =>
      (await rig.owner.get(`${task.path}/cases/${id}`)).verdicts.filter((it) => it.evaluator.endsWith(":new"));
    const stored = () => app.db.query`
    SELECT v.attempt, v.verdict::text FROM verdicts v JOIN evaluators e ON e.id = v.evaluator_id JOIN tasks t ON t.id = e.task_id
    WHERE t.name = ${task.name} AND e.key LIKE '%:new'`;
    const change = (more) => rig.admin.put(`/endpoints/${endpoint.id}`, { ...body, ...more });
    return { ...task, id, at, draft, endpoint, change, send, verdictsOn, stored };
  }

  return { rig, jobContext, work, sweep, setUp };
}
