import { conflict } from "@/lib/common/problem";
import { FAILURES_IN_A_ROW, type Subject } from "@/lib/rules/runner/judgement";
import { textToEmbed } from "@/lib/rules/runner/training";
import type { Embeddings } from "@/lib/schemas/method";
import { embedProbe, openEmbedder, TEXTS_A_CALL } from "@/lib/server/work/endpoints/embed-texts";
import { loadModel } from "@/lib/server/work/endpoints/load-model";
import type { TrainingContext } from "./training-result";

/** Bounds the text that is in memory, and what is still sent after a training is cancelled. */
const MOST_CALLS_AT_ONCE = 8;

const OUTAGE = Symbol("outage");

export type ExampleEmbedder = Awaited<ReturnType<typeof openExampleEmbedder>>;

/** Embeds the cases of one training. It throws a problem when the endpoint, and not one text, is at fault. */
export async function openExampleEmbedder(embeddings: Embeddings, { db, endpointId, now, signal }: TrainingContext) {
  const { endpoint, model } = await loadModel(db, endpointId, embeddings);
  const stopper = new AbortController();
  const caller = { db, endpoint, now: () => now, signal, halt: stopper.signal };
  const failed = (reason: string) => conflict("no_embeddings", `Training could not get its embeddings. ${reason}`);
  const probe = await embedProbe(caller, model);
  if (probe.kind !== "answer") throw failed(probe.reason);

  const embedText = openEmbedder(caller, model, probe.value);
  const tally = { costUsd: probe.costUsd };
  let failuresInARow = 0;

  async function embedOne(subject: Subject) {
    const answer = await embedText(textToEmbed(subject, embeddings));
    tally.costUsd += answer.costUsd;
    failuresInARow = answer.kind === "answer" ? 0 : failuresInARow + 1;
    if (answer.kind === "answer") return answer.value;
    if (answer.kind !== "fault" && !answer.unsure) stopper.abort(failed(answer.reason));
    else if (failuresInARow >= FAILURES_IN_A_ROW) stopper.abort(OUTAGE);
  }

  /** A refusal may quote the case, and a training's problem is not erased with it. So the probe is asked why instead. */
  async function explain(what: string) {
    const again = await embedProbe({ ...caller, endpoint: { ...endpoint, retries: 0 }, halt: undefined }, model);
    if (again.kind !== "answer") return failed(`${what} ${again.reason}`);
    const advice = "If the outputs are too long for it, make a new version that sends fewer bytes.";
    return failed(`${what} ${endpoint.name} does embed a short sentence. ${advice}`);
  }

  return {
    explain,
    probe: probe.value,
    tally,
    casesAtOnce: TEXTS_A_CALL * Math.min(endpoint.concurrency, MOST_CALLS_AT_ONCE),
    /** Undefined for a case that the endpoint would not embed. */
    async embed(subjects: Subject[]) {
      const vectors = await Promise.all(subjects.map(embedOne));
      if (stopper.signal.reason === OUTAGE) throw await explain(`${FAILURES_IN_A_ROW} calls in a row failed.`);
      stopper.signal.throwIfAborted();
      return vectors;
    },
  };
}
