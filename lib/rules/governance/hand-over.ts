import { positionSchema, type Declaration, type Evaluator } from "@/lib/schemas/declaration";
import { keyOf, selects } from "../../schemas/evaluator-key";
import { placementOf } from "../evaluators";

/**
 * The parts of a declaration that change when authority passes from some judges to another, or to no one. The heir
 * gates wherever one of them did, or trusting a judge would also free the task.
 */
export function handOver(declaration: Declaration, to: string | null, from: string[]) {
  const heir = declaration.evaluators.find((it) => keyOf(it) === to);
  const leaving = declaration.evaluators.filter((it) => from.includes(keyOf(it)));
  const placements = { ...declaration.position_policy };
  for (const position of positionSchema.options) {
    const isBlocking = (it: Evaluator) => placementOf(declaration, position, it) === "blocking";
    const before = placements[position];
    if (!heir || typeof before !== "object" || isBlocking(heir) || !leaving.some(isBlocking)) continue;
    const { property, technique, version } = heir;
    const overrides = before.overrides.filter(({ selector }) => !selects(selector, heir));
    if (before.default !== "blocking")
      overrides.push({ selector: { property, technique, version }, placement: "blocking" });
    placements[position] = overrides.length ? { ...before, overrides } : before.default;
  }
  const authorityOf = (it: Evaluator) => (it === heir ? "blocking" : leaving.includes(it) ? "advisory" : it.authority);
  return {
    evaluators: declaration.evaluators.map((it): Evaluator => ({ ...it, authority: authorityOf(it) })),
    position_policy: placements,
  };
}
