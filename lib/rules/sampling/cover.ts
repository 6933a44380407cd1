import type { DrawnCase } from "../calibration/calibration-data";
import { indexOf, split, stratumOfCase, type Frame } from "../calibration/frame";

/** The cases of an ascending list that no frame holds. */
export function uncovered(ids: Int32Array, frames: Frame[]): Int32Array {
  const covered = new Uint8Array(ids.length);
  for (const { ids: held } of frames) {
    for (let index = 0, at = 0; index < ids.length && at < held.length;) {
      if (held[at]! < ids[index]!) at++;
      else if (held[at] === ids[index++]) covered[index - 1] = 1;
    }
  }
  return ids.filter((_, index) => !covered[index]);
}

/** Splits a class's frame by the strata of the general samples, whose draws are then random draws from it too. */
export function splitLike(frame: Frame, general: Frame[]): Frame {
  const origins = new Array<Frame["strata"][number] | undefined>(frame.ids.length);
  for (const { ids, stratumOf, strata } of general) {
    for (const [at, id] of ids.entries()) {
      const index = indexOf(frame.ids, id);
      if (index >= 0) origins[index] = strata[stratumOf[at]!];
    }
  }
  return split(
    frame,
    (_, index) => origins[index],
    (origin) => origin?.verdicts ?? {},
  );
}

/** An imported draw whose label was voided was never in the queue, and may be drawn again. */
export const stillDrawn = (it: Pick<DrawnCase, "position" | "gold">) => it.position > 0 || it.gold !== null;

/** The strata in which some drawn case has a usable label, or may yet get one. */
export function servedStrata(frame: Frame, draws: Pick<DrawnCase, "caseId" | "gold" | "example">[]): Set<number> {
  const useful = draws.filter(
    ({ gold, example }) => !example && (!gold || gold.state === "pass" || gold.state === "fail"),
  );
  return new Set(useful.map(({ caseId }) => stratumOfCase(frame, caseId)));
}
