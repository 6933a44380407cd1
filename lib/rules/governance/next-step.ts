import { canonicalJson } from "@/lib/common/json";
import { positionSchema, type Declaration, type Position } from "@/lib/schemas/declaration";
import { selects } from "../../schemas/evaluator-key";
import { isPastHitl } from "../declaration-change";
import { rankOf } from "../task-state";
import { isGating } from "./gate";

/** The human evaluators for whom the gate would hold every case at a position. */
export const gatingPeople = (declaration: Declaration, position: Position) =>
  declaration.evaluators.filter((it) => it.technique === "human" && isGating(declaration, position, it));

/** Where a scope goes next: along the declared edge if that starts here, or else one position up. */
export function positionAfter({ promotion }: Declaration, from: Position): Position | undefined {
  return promotion.from === from && rankOf(promotion.to) > rankOf(from)
    ? promotion.to
    : positionSchema.options[rankOf(from) + 1];
}

/**
 * The declaration under which a scope can move up from a position: with that edge, and with people placed async once
 * it is past hitl. From the top position it only does the latter. Null if the declaration needs no change.
 */
export function withNextStep(declaration: Declaration, from: Position): Declaration | null {
  const to = positionAfter(declaration, from) ?? from;
  const { promotion, demotion, position_policy: placements } = declaration;
  const isDeclared = to === from || (promotion.from === from && promotion.to === to);
  const stepped = isDeclared
    ? declaration
    : {
        ...declaration,
        promotion: { ...promotion, from, to },
        demotion: { ...demotion, from: to, to: from },
        position_policy: { ...placements, [to]: placements[to] ?? placements[from] },
      };
  const next = isPastHitl(to) ? withPeopleWatching(stepped, to) : stepped;
  return canonicalJson(next) === canonicalJson(declaration) ? null : next;
}

function withPeopleWatching(declaration: Declaration, position: Position): Declaration {
  const people = gatingPeople(declaration, position);
  const given = declaration.position_policy[position];
  if (!given || !people.length) return declaration;
  const before = typeof given === "object" ? given : { default: given, overrides: [] };
  const overrides = before.overrides.filter(({ selector }) => !people.some((it) => selects(selector, it)));
  for (const { property, technique, version } of before.default === "blocking" ? people : [])
    overrides.push({ selector: { property, technique, version }, placement: "async" });
  const placements = overrides.length ? { ...before, overrides } : before.default;
  return { ...declaration, position_policy: { ...declaration.position_policy, [position]: placements } };
}
