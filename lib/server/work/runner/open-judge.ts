import type { Subject } from "@/lib/rules/runner/judgement";
import { SAMPLE_SUBJECT } from "@/lib/rules/runner/sample-subject";
import type { Db } from "@/lib/server/platform/db";
import type { Failure } from "@/lib/server/work/endpoints/refusals";
import type { Runnable } from "./find-runnable";
import { judgeSubject, type LoadedJudge } from "./llm-judge";
import type { Evaluation } from "./method-handler";
import type { RunnerLease } from "./runner-lease";

/** After this many errors in a row a judge stops, so that an outage does not turn a backlog into errors. */
const FAILURES_IN_A_ROW = 20;

/** Each case that arrives starts a job. A stopped judge makes no call for this long, however many do. */
const REST_MS = 30_000;

/**
 * Runs a judge in a job, with a brake. Trouble with the account or the request stops it at once, and so does a row of
 * errors. Once stopped, it is sent no case until it has judged the sample.
 */
export function openJudge(db: Db, loaded: LoadedJudge, runnable: Runnable, lease: RunnerLease): Evaluation {
  const { problem, stoppedAt, failuresInARow } = runnable;
  const brake = (lease.brake = { stoppedAt, failuresInARow });
  const caller = { db, now: lease.now, halt: lease.halting };
  if (problem && stoppedAt && Math.abs(lease.now().getTime() - stoppedAt.getTime()) < REST_MS) lease.abort(problem);

  function stop({ kind, reason }: Failure) {
    if (kind === "aborted") return null;
    if (kind === "capped") return lease.drain(reason);
    brake.stoppedAt = lease.now();
    return lease.abort(reason);
  }

  let sampling: Promise<boolean> | undefined;
  /** Whether the sample gets a verdict, in one call. If not, the job stops with that call's reason. */
  function judgesSample() {
    const once = { ...loaded, endpoint: { ...loaded.endpoint, retries: 0 } };
    return (sampling ??= judgeSubject(once, SAMPLE_SUBJECT, caller)
      .then(({ answer, judgement }) => {
        if (answer.kind !== "answer") return !!stop(answer);
        return judgement!.verdict !== "error" || !!stop({ kind: "fault", reason: judgement!.reason! });
      })
      .finally(() => (sampling = undefined)));
  }

  async function judgeCase(subject: Subject) {
    const { answer, judgement: given } = await judgeSubject(loaded, subject, caller);
    let judgement = given;
    if (!judgement && answer.kind !== "answer") {
      if (!answer.unsure) return stop(answer);
      // A refusal that the sample does not get is this case's own, and must not hold up the cases behind it.
      if (!(await judgesSample())) return null;
      judgement = { verdict: "error", reason: answer.reason, costUsd: answer.costUsd, latencyMs: answer.latencyMs };
    }
    brake.failuresInARow = judgement?.verdict === "error" ? brake.failuresInARow + 1 : 0;
    if (brake.failuresInARow >= FAILURES_IN_A_ROW)
      stop({ kind: "fault", reason: `${brake.failuresInARow} calls in a row failed. Their verdicts say why.` });
    return judgement;
  }

  /** The sample, then one case alone, and only then the rest. */
  async function restart(subject: Subject) {
    if (!(await judgesSample())) return null;
    brake.stoppedAt = null;
    return judgeCase(subject);
  }

  let restarting: ReturnType<typeof restart> | undefined;
  async function judge(subject: Subject) {
    if (stoppedAt && !restarting) return (restarting = restart(subject));
    await restarting;
    return brake.stoppedAt ? null : judgeCase(subject);
  }

  return { batch: loaded.endpoint.concurrency, judge };
}
