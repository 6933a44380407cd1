import type { Method } from "@/lib/schemas/method";
import type { RunnableView } from "@/lib/schemas/runnable";
import { cascade, classifier } from "./classifier";
import { exactCheck } from "./exact-check";
import { llmJudge } from "./llm-judge";
import type { MethodScreen } from "./method-screen";
import { threshold } from "./threshold";

/** A new kind of method is one file in this folder, and one row here. */
const SCREENS: { [Kind in Method["kind"]]: MethodScreen<Extract<Method, { kind: Kind }>> } = {
  equals: exactCheck,
  contains: exactCheck,
  regex: exactCheck,
  "json-schema": exactCheck,
  bounds: exactCheck,
  "allow-list": exactCheck,
  "deny-list": exactCheck,
  judge: llmJudge,
  threshold,
  classifier,
  cascade,
};

export const screenOf = ({ kind }: Method): MethodScreen => SCREENS[kind];

export const methodName = (method: Method) => screenOf(method).name(method);

/** The ways to write an evaluator, in the table's order. */
export const LANES = [...new Set<MethodScreen>(Object.values(SCREENS))].flatMap((screen) =>
  screen.lanes.map((lane) => ({ ...lane, screen })),
);

/** The lane in which an evaluator's next version is written. */
export function laneOf({ method, identity }: RunnableView) {
  const screen = screenOf(method);
  return { ...(screen.lanes.find(({ target }) => target === identity.target) ?? screen.lanes[0]), screen };
}
