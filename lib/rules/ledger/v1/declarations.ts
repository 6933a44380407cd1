import { canonicalJson } from "@/lib/common/json";
import { POSITIONS, type Declaration, type Evaluator, type Position, type Selector, type State } from "./shapes";

export const isSame = (one: unknown, other: unknown) => canonicalJson(one) === canonicalJson(other);
export const keyOf = (it: Evaluator) => `${it.property}:${it.technique}:${it.version}`;
export const rankOf = (position: Position) => POSITIONS.indexOf(position);
export const isPastHitl = (position: Position) => rankOf(position) > rankOf("hitl");

export const isBlockingJudge = ({ technique, authority }: Evaluator) =>
  ["llm_judge", "classifier"].includes(technique) && authority === "blocking";

export const isGoverned = ({ status, declaration, positions }: State) =>
  status === "active" &&
  (declaration.evaluators.some(isBlockingJudge) || positions.some((it) => isPastHitl(it.position)));

const selects = ({ property, technique, version }: Selector, it: Evaluator) =>
  property === it.property && technique === it.technique && (version ?? it.version) === it.version;

function placementOf(declaration: Declaration, position: Position, evaluator: Evaluator) {
  const placements = declaration.position_policy[position];
  if (typeof placements !== "object") return placements;
  return placements.overrides.find((it) => selects(it.selector, evaluator))?.placement ?? placements.default;
}

export function declarationNeedsMotion(state: State | null, next: Declaration) {
  if (state?.status === "active" && onlyAddsAdvisers(state.declaration, next)) return false;
  return (
    (state !== null && isGoverned(state)) ||
    next.evaluators.some(isBlockingJudge) ||
    next.promotion.execution === "automatic" ||
    isPastHitl(next.initial_position)
  );
}

function onlyAddsAdvisers(current: Declaration, next: Declaration) {
  const known = new Set(current.evaluators.map(keyOf));
  const essence = (declaration: Declaration) => ({
    ...declaration,
    version: null,
    position_policy: null,
    evaluators: declaration.evaluators
      .filter((it) => known.has(keyOf(it)) || it.authority !== "advisory")
      .map((it) => canonicalJson([it, POSITIONS.map((at) => placementOf(declaration, at, it))]))
      .sort(),
  });
  return isSame(essence(current), essence(next));
}

export const carriedPositions = (state: State | null, next: Declaration, at: string): State["positions"] =>
  (next.scopes ?? [null]).map((scope) => {
    if (state?.status !== "active") return { scope, position: next.initial_position, since: at };
    const current = state.positions.find((it) => it.scope === scope);
    const carried = state.declaration.initial_position === next.initial_position;
    const wanted = carried && current ? current.position : next.initial_position;
    const ceiling = Math.min(rankOf(wanted), Math.max(rankOf(current?.position ?? "hitl"), rankOf("hitl")));
    const position = POSITIONS.findLast((it) => rankOf(it) <= ceiling && next.position_policy[it]);
    return current && position === current.position ? current : { scope, position: position ?? "manual", since: at };
  });

export function handOver(declaration: Declaration, to: string | null, from: string[]) {
  const heir = declaration.evaluators.find((it) => keyOf(it) === to);
  const leaving = declaration.evaluators.filter((it) => from.includes(keyOf(it)));
  const placements = { ...declaration.position_policy };
  for (const position of POSITIONS) {
    const gates = (it: Evaluator) => placementOf(declaration, position, it) === "blocking";
    const before = placements[position];
    if (!heir || typeof before !== "object" || gates(heir) || !leaving.some(gates)) continue;
    const selector = { property: heir.property, technique: heir.technique, version: heir.version };
    const overrides = before.overrides.filter((it) => !selects(it.selector, heir));
    if (before.default !== "blocking") overrides.push({ selector, placement: "blocking" });
    placements[position] = overrides.length ? { ...before, overrides } : before.default;
  }
  const authorityOf = (it: Evaluator) => (it === heir ? "blocking" : leaving.includes(it) ? "advisory" : it.authority);
  const evaluators = declaration.evaluators.map((it) => ({ ...it, authority: authorityOf(it) }));
  return { evaluators, position_policy: placements };
}
