import { LIMITS } from "@/lib/common/limits";
import { Problem } from "@/lib/common/problem";
import type { Fault } from "@/lib/schemas/faults";

/** A reason to refuse a batch of evidence. `path` points into the batch, as in /cases/3/verdicts/0/at. */
export type BatchFault = Fault & { status: 409 | 413 | 422 };

class RefusedBatch extends Problem {
  constructor(readonly faults: BatchFault[]) {
    const [{ status, code, path, message }] = faults as [BatchFault];
    const more = faults.length > 1 ? ` ${faults.length - 1} more faults are in the details.` : "";
    const details = faults.slice(0, 100).map(({ status, ...fault }) => fault);
    super(status, code, `${path}: ${message}${more} Nothing was stored.`, details);
  }
}

export const refuseBatch = (faults: BatchFault[]): Problem => new RefusedBatch(faults);

/** The same refusal, for a sender whose batch of one was the field `case`. Any other error is left as it is. */
export const asLoneCase = (error: unknown) =>
  error instanceof RefusedBatch
    ? refuseBatch(error.faults.map((fault) => ({ ...fault, path: fault.path.replace("/cases/0", "/case") })))
    : error;

export const isFuture = (time: Date | null | undefined, now: Date): time is Date =>
  !!time && time.getTime() > now.getTime() + LIMITS.clockSkewMs;

export const futureTime = (time: Date, path: string): BatchFault => ({
  status: 422,
  code: "future_time",
  path,
  message: `${time.toISOString()} is in the future.`,
});
