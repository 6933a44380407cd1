import { once, setMaxListeners } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { addPerson } from "@/test/http";
import { byKeyword, startModelServer } from "@/test/model-server";
import { caseId, declareSimulatedTask, PROPERTY, simulatedCase, simulatedImport, startImport } from "@/test/simulated";
import { labelNext, PATH, prepareWork, range, TASK } from "@/test/workload";

/** Its senders wait at the gate for a reviewer, and a judge reads each of its cases. */
export const AWAITED = "simulated_awaited";
export const IMPORTED = "simulated_imported";
export const JUDGE = `${PROPERTY}:llm_judge:throttled`;

/** The first is over 4 MB, and so runs in a child process. */
const FILE_ROWS = [11_000, 1_000, 1_000];
const STUCK_MS = 120_000;

/** A receiver that takes each request and never answers. */
async function startHangingReceiver() {
  const server = createServer(() => receiver.calls++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  const receiver = { url: `http://127.0.0.1:${server.address().port}`, calls: 0, close };
  return receiver;
}

/** A model that answers 429 the first time that it is asked about a case. */
async function startThrottledModel() {
  const refused = new Set();
  const model = await startModelServer((request) => {
    const question = /Simulated question \d+/.exec(request.user)?.[0];
    if (refused.has(question)) return byKeyword(request);
    refused.add(question);
    return { status: 429, headers: { "retry-after": "1" }, body: { error: { message: "Rate limit reached." } } };
  });
  return { ...model, refused };
}

async function addJudge(owner, url) {
  const models = [{ name: "m", inputUsd: 0.01, outputUsd: 0.01 }];
  await owner.post("/endpoints", { name: "throttled", url, models, concurrency: 16 });
  const method = { kind: "judge", endpoint: "throttled", model: "m", prompt: "Is it right?" };
  const runnables = `/tasks/${AWAITED}/runnables`;
  const { id } = await owner.post(runnables, { property: PROPERTY, version: "throttled", method });
  await owner.post(`${runnables}/${id}/registration`, {});
}

/** A company at work, with a record of all that the console has acknowledged. Its programs retry, as real ones do. */
export async function prepareSoakLoad(owner) {
  const { pipeline, cases: casesBefore } = await prepareWork(owner, 200);
  for (const task of [AWAITED, IMPORTED]) await declareSimulatedTask(owner, task);
  const [receiver, model] = await Promise.all([startHangingReceiver(), startThrottledModel()]);
  await owner.post("/webhooks", { name: "Hangs", url: receiver.url });
  await addJudge(owner, model.url);
  const reviewers = [];
  for (const task of [TASK, TASK, AWAITED]) reviewers.push({ task, ...(await addPerson(owner, ["reviewer"])) });

  const acknowledged = { live: [], awaited: [], labels: [], imports: [] };
  const failures = [];
  let nextCase = casesBefore;
  let importedRows = 0;

  async function retrying(call) {
    for (const deadline = Date.now() + STUCK_MS; ; await sleep(250)) {
      try {
        return await call();
      } catch (error) {
        failures.push(error);
        if (Date.now() > deadline) throw error;
      }
    }
  }

  async function sendAndAsk() {
    const n = nextCase++;
    await retrying(() => pipeline.post(`${PATH}/cases`, { cases: [simulatedCase(n)] }));
    const { decision } = await retrying(() => pipeline.post(`${PATH}/cases/${caseId(n)}/gate`));
    acknowledged.live.push({ n, decision });
  }

  async function sendToGate() {
    const n = nextCase++;
    const { decision } = await retrying(() => pipeline.post(`${PATH}/gate`, { case: simulatedCase(n) }));
    acknowledged.live.push({ n, decision });
  }

  async function sendAndWait() {
    const n = nextCase++;
    await retrying(() => pipeline.post(`/tasks/${AWAITED}/cases`, { cases: [simulatedCase(n)] }));
    const { decision } = await retrying(async () => {
      const answer = await pipeline.post(`/tasks/${AWAITED}/cases/${caseId(n)}/gate?wait=60`);
      if (answer.decision === "hold") throw Object.assign(new Error(`${caseId(n)} was not decided.`), { status: 200 });
      return answer;
    });
    acknowledged.awaited.push({ n, decision });
  }

  async function label({ api, task }) {
    const given = await retrying(() => labelNext(api, task));
    if (given) acknowledged.labels.push({ task, ...given });
  }

  async function sendFile() {
    const numbers = range(importedRows, FILE_ROWS[acknowledged.imports.length % FILE_ROWS.length]);
    const { mapping, file } = simulatedImport(IMPORTED, numbers);
    const id = await retrying(() => startImport(owner, { mapping: { ...mapping, labels: [] }, file }));
    importedRows += numbers.length;
    acknowledged.imports.push(id);
  }

  /** Repeats each act, with its pause, until the function returned is called. That waits for the acts in hand. */
  function repeat(acts) {
    const stopping = new AbortController();
    setMaxListeners(acts.length, stopping.signal);
    const loops = acts.map(async ([act, pause]) => {
      while (!stopping.signal.aborted) {
        await act().catch((error) => failures.push(error));
        await sleep(pause, undefined, stopping).catch(() => {});
      }
    });
    return () => (stopping.abort(), Promise.all(loops));
  }

  /** Keeps everyone working while `disturb` runs. Reviewers stay until no sender waits for them. */
  async function during(disturb) {
    const stopReviewing = repeat(reviewers.map((it) => [() => label(it), it.task === TASK ? 500 : 100]));
    const stopSending = repeat([
      ...Array(6).fill([sendAndAsk, 20]),
      ...Array(6).fill([sendToGate, 20]),
      ...Array(3).fill([sendAndWait, 500]),
      [sendFile, 7_000],
    ]);
    try {
      await disturb();
    } finally {
      await stopSending();
      await stopReviewing();
    }
  }

  /** Waits until the gate, its waiters and the reviewers have each got further. */
  async function progress() {
    const kinds = ["live", "awaited", "labels"];
    const before = kinds.map((kind) => acknowledged[kind].length);
    const stuck = () => kinds.filter((kind, at) => acknowledged[kind].length === before[at]);
    for (const deadline = Date.now() + STUCK_MS; stuck().length; await sleep(50)) {
      if (Date.now() > deadline) throw new Error(`No progress in ${stuck()}. The last failure: ${failures.at(-1)}`);
    }
  }

  const close = () => (receiver.close(), model.close());
  return {
    during,
    progress,
    acknowledged,
    failures,
    casesBefore,
    importedRows: () => importedRows,
    receiver,
    model,
    close,
  };
}
