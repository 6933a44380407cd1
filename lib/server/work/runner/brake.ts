import { FAILURES_IN_A_ROW, type Judgement, type Subject } from "@/lib/rules/runner/judgement";
import { SAMPLE_SUBJECT } from "@/lib/rules/runner/sample-subject";
import type { Answer } from "@/lib/server/work/endpoints/ask-model";
import type { Failure } from "@/lib/server/work/endpoints/refusals";
import type { Runnable } from "./find-runnable";
import type { Evaluation } from "./method-handler";
import type { RunnerLease } from "./runner-lease";

/** Puts a case to an endpoint, with no retry if `once`. `judgement` is null where the failure is not the case's own. */
type Ask = (subject: Subject, once: boolean) => Promise<{ answer: Answer<unknown>; judgement: Judgement | null }>;

/** Each case that arrives starts a job. A stopped judge makes no call for this long, however many do. */
const REST_MS = 30_000;

/**
 * Judges in a job, with a brake. Trouble with the account or the request stops it at once, and so does a row of
 * errors. Once stopped, it is sent no case until it has judged the sample.
 */
export function withBrake(runnable: Runnable, lease: RunnerLease, ask: Ask): Evaluation["judge"] {
  const { problem, stoppedAt, failuresInARow } = runnable;
  const brake = (lease.brake = { stoppedAt, failuresInARow });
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
    return (sampling ??= ask(SAMPLE_SUBJECT, true)
      .then(({ answer, judgement }) => {
        if (answer.kind !== "answer") return !!stop(answer);
        return judgement!.verdict !== "error" || !!stop({ kind: "fault", reason: judgement!.reason! });
      })
      .finally(() => (sampling = undefined)));
  }

  async function judgeCase(subject: Subject) {
    const { answer, judgement: given } = await ask(subject, false);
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
  return async (subject) => {
    if (stoppedAt && !restarting) return (restarting = restart(subject));
    await restarting;
    return brake.stoppedAt ? null : judgeCase(subject);
  };
}
