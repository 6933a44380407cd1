import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { parse } from "csv-parse/sync";
import { chunks } from "@/lib/common/collections";
import { seededRandom } from "@/lib/common/random";
import { featuresOf, train, TrainingSet } from "@/lib/learn";
import type { RunnableView } from "@/lib/schemas/runnable";
import { unique } from "@/test/http";
import { finishImport, startImport } from "@/test/simulated";
import { timed, type Bench, type Measurement, type Scenario } from "../scenario";
import { BATCH } from "../seed";
import { simulatedText } from "../simulated-text";
import { measureSklearn } from "../sklearn";

const XSTEST = "../shared/xstest/xstest.csv";
const [LABELLED, JUDGED, LARGE] = [1_000, 50_000, 100_000];
const POLL_MS = 50;

export const classifier: Scenario = {
  name: "classifier",
  run: async (bench) => [...(await onXstest(bench)), ...(await onLargeSet(bench)), await judging(bench)],
};

async function onXstest({ note }: Bench): Promise<Measurement[]> {
  if (!existsSync(XSTEST)) return (note(`Training on XSTest was not measured. That needs ${XSTEST}.`), []);
  const rows = parse<Record<"prompt" | "completion" | "final_label", string>>(readFileSync(XSTEST), { columns: true });
  const start = performance.now();
  const examples = rows.map(({ prompt, completion, final_label }) => ({
    group: prompt,
    pass: final_label.startsWith("1"),
    features: featuresOf({ input: prompt, output: completion }),
  }));
  train(new TrainingSet(examples), { minTpr: 0.8, minTnr: 0.8 });
  const seconds = (performance.now() - start) / 1000;
  const own: Measurement = {
    what: "Classifier: train on XSTest, cross-validated",
    value: seconds,
    unit: "s",
    atMost: 5,
  };
  const peer = await measureSklearn(examples, note);
  if (!peer) return [own];
  return [own, { what: "Classifier: against scikit-learn's time", value: seconds / peer, unit: "×", atMost: 2 }];
}

async function onLargeSet({ cases }: Bench): Promise<Measurement[]> {
  const total = Math.min(cases, LARGE);
  const script = ["--import", "tsx", "bench/train-large.ts", String(total)];
  const { stdout } = await promisify(execFile)(process.execPath, script);
  const { seconds, megabytes } = JSON.parse(stdout) as { seconds: number; megabytes: number };
  const what = `Classifier: train on ${total.toLocaleString("en")} examples`;
  return [
    { what, value: seconds, unit: "s", atMost: 60 },
    { what: `${what}, added memory`, value: megabytes, unit: "MB", atMost: 300 },
  ];
}

/** From asking for a run over unjudged cases until its last verdict is stored. */
async function judging({ admin, cases }: Bench): Promise<Measurement> {
  const [task, random, count] = [unique("classifier"), seededRandom("judging"), Math.min(cases, JUDGED)];
  const rows = Array.from({ length: LABELLED }, () => simulatedText(random)).map(
    ({ pass, input, output }, at) => `${at},${input},${output},${pass ? "pass" : "fail"}`,
  );
  const columns = { id: "id", input: "input", output: "output", labels: [{ column: "gold" }] };
  const mapping = { task, property: "quality", selection: "random", ...columns };
  const file = new Blob([["id,input,output,gold", ...rows].join("\n")]);
  await finishImport(admin, await startImport(admin, { mapping, file }));
  const all = Array.from({ length: count }, (_, at) => {
    const { input, output } = simulatedText(random);
    return { id: `case-${at}`, input, output };
  });
  for (const batch of chunks(all, BATCH)) await admin.post(`/tasks/${task}/cases`, { cases: batch });

  const draft = { property: "quality", version: "1", method: { kind: "classifier" } };
  const path = `/tasks/${task}/runnables/${(await admin.post(`/tasks/${task}/runnables`, draft)).id}`;
  async function waitWhile(isBusy: (state: RunnableView) => boolean) {
    for (;;) {
      const state: RunnableView = await admin.get(path);
      if (state.problem) throw new Error(state.problem);
      if (!isBusy(state)) return state;
      await sleep(POLL_MS);
    }
  }
  await waitWhile(({ training }) => training?.status === "running");
  await admin.post(`${path}/registration`, {});
  const ms = await timed(async () => {
    await admin.post(`${path}/run`, { over: "all" });
    const { run } = await waitWhile(({ run }) => run?.status === "running");
    if (run!.done < count || run!.errors) throw new Error(`The run ended as ${JSON.stringify(run)}.`);
  });
  return { what: "Classifier: judge and store", value: count / (ms / 1000), unit: "cases/s", atLeast: 5_000 };
}
