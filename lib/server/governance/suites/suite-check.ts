import { digestOf } from "@/lib/common/digest";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { decisionSentence } from "@/lib/rules/release/wording";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { suitesInForce } from "./find-suites";
import { probesOf, runSuite } from "./run-suite";

/** Whether a worker has a passing run of each of a task's suites, with the runs to cite. Null if the task has none. */
export async function suiteCheck(db: Tx, task: Task, worker: string | null, now: Date) {
  const suites = await suitesInForce(db, task);
  if (!suites.length) return null;
  const probes = await probesOf(db, task, now);
  const runs = [];
  const sentences = [];
  for (const { body, version } of suites) {
    const run = await runSuite(db, task, body, probes, worker);
    runs.push({ suite: body.name, version, decision: run.decision, sha256: digestOf(run) });
    const cause = run.checks.find(({ ok, status }) => !ok && status === run.decision);
    const why = cause ? ` (${evaluatorName(cause.name)}: ${cause.message})` : "";
    sentences.push(`${decisionSentence(worker, run.decision, body.name)}, version ${version}${why}.`);
  }
  return { ok: runs.every(({ decision }) => decision === "pass"), message: sentences.join(" "), runs };
}
