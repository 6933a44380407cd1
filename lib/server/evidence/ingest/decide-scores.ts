import { isProblem } from "@/lib/common/problem";
import type { InlineVerdict, SentCase, SentVerdict } from "@/lib/schemas/ingest";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { refuseBatch, type BatchFault } from "./batch-faults";
import { findPassLines, verdictOfScore } from "./pass-lines";
import type { Batch } from "./write-batch";

export type SentBatch = { cases?: SentCase[]; verdicts?: SentVerdict[] };

const isDecided = (batch: SentBatch): batch is SentBatch & Batch =>
  [batch, ...(batch.cases ?? [])].every(({ verdicts }) => verdicts?.every(({ verdict }) => verdict) ?? true);

/** Gives a verdict to each score that came alone, by its evaluator's pass line. */
export async function decideScores({ db, task }: TaskContext, batch: SentBatch): Promise<Batch> {
  if (isDecided(batch)) return batch;
  const lines = await findPassLines(db, task);
  const faults: BatchFault[] = [];

  function decide<Given extends Omit<SentVerdict, "case">>(given: Given, path: string): InlineVerdict["verdict"] {
    const { evaluator, verdict, score } = given;
    if (verdict) return verdict;
    if (score == null) {
      faults.push({
        status: 422,
        code: "invalid_input",
        path: `${path}/verdict`,
        message: "Give a verdict or a score.",
      });
      return "error";
    }
    try {
      return verdictOfScore(evaluator, score, lines.get(evaluator));
    } catch (error) {
      if (!isProblem(error)) throw error;
      faults.push({ status: 422, code: error.code, path: `${path}/verdict`, message: error.message });
      return "error";
    }
  }
  const decideAll = <Given extends Omit<SentVerdict, "case">>(verdicts: Given[] | null | undefined, path: string) =>
    verdicts?.map((given, at) => ({ ...given, verdict: decide(given, `${path}/verdicts/${at}`) }));

  const cases = batch.cases?.map((it, at) => ({ ...it, verdicts: decideAll(it.verdicts, `/cases/${at}`) }));
  const verdicts = decideAll(batch.verdicts, "");
  if (faults.length) throw refuseBatch(faults);
  return { cases, verdicts };
}
