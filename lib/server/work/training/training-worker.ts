// The thread on which a classifier is trained. `train-off-thread.ts` starts it.
import { parentPort } from "node:worker_threads";
import {
  featuresOf,
  toModelFile,
  train,
  TrainingSet,
  type Bars,
  type EmbeddingSource,
  type Example,
  type Figures,
  type Text,
  type Trained,
} from "@/lib/learn";

export type TextExample = Omit<Example, "features"> & { text: Text };
export type TrainedModel = Omit<Trained, "weights" | "embedding"> & { file: string; withoutEmbeddings?: Figures };

export type ToWorker = { examples: TextExample[] } | { bars: Bars; source?: EmbeddingSource };
export type FromWorker = { read: number } | { progress: number } | { trained: TrainedModel };

const examples = new TrainingSet();
const send = (message: FromWorker) => parentPort!.postMessage(message);

parentPort!.on("message", (message: ToWorker) => {
  if ("examples" in message) {
    for (const { text, ...example } of message.examples) examples.add({ ...example, features: featuresOf(text) });
    return send({ read: examples.rows.length });
  }
  const { bars, source } = message;
  const { weights, embedding, ...trained } = train(examples, bars, (progress) => send({ progress }));
  const embedded =
    source && embedding ? { ...source, weights: embedding.weights, offset: embedding.offset } : undefined;
  const file = JSON.stringify(toModelFile(weights, embedded));
  send({ trained: { ...trained, file, withoutEmbeddings: embedding?.without } });
});
