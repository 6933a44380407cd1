/** Pure work that yields wherever it can be paused. `finishGivingWay` runs it without holding up requests. */
export type Steps<Result> = Generator<void, Result>;

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
