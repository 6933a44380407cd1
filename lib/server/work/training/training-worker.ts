// The thread on which a classifier is trained. `train-off-thread.ts` starts it.
import { parentPort } from "node:worker_threads";
import { featuresOf, toModelFile, train, type Bars, type Example, type Text, type Trained } from "@/lib/learn";

export type TextExample = Omit<Example, "features"> & { text: Text };
export type TrainedModel = Omit<Trained, "weights"> & { file: string };

export type ToWorker = { examples: TextExample[] } | { bars: Bars };
export type FromWorker = { read: number } | { progress: number } | { trained: TrainedModel };

const examples: Example[] = [];
const send = (message: FromWorker) => parentPort!.postMessage(message);

parentPort!.on("message", (message: ToWorker) => {
  if ("examples" in message) {
    for (const { text, ...example } of message.examples) examples.push({ ...example, features: featuresOf(text) });
    return send({ read: examples.length });
  }
  const { weights, ...trained } = train(examples, message.bars, (progress) => send({ progress }));
  send({ trained: { ...trained, file: JSON.stringify(toModelFile(weights)) } });
});
