import type { Method } from "@/lib/schemas/method";
import { cascadeHandler } from "./cascade-method";
import { checkHandler } from "./check-method";
import { classifierHandler } from "./classifier-method";
import { judgeHandler } from "./judge-method";
import type { MethodHandler } from "./method-handler";
import { thresholdHandler } from "./threshold-method";

/** A kind that is added to `methodSchema` fails the type check until it has a row here. */
const HANDLERS: { [M in Method as M["kind"]]: MethodHandler<M> } = {
  equals: checkHandler,
  contains: checkHandler,
  regex: checkHandler,
  "json-schema": checkHandler,
  bounds: checkHandler,
  "allow-list": checkHandler,
  "deny-list": checkHandler,
  judge: judgeHandler,
  threshold: thresholdHandler,
  classifier: classifierHandler,
  cascade: cascadeHandler,
};

export const handlerOf = ({ kind }: Method): MethodHandler<Method> => HANDLERS[kind];
