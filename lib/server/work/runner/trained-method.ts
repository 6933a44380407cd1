import { digestOf } from "@/lib/common/digest";
import { quote } from "@/lib/common/problem";
import { isJudge } from "@/lib/rules/evaluators";
import type { Method } from "@/lib/schemas/method";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { basisRef, methodFault } from "./method-handler";

/** Throws unless the method's `field` names a declared judge of the property. */
export function demandJudge(task: Task, property: string, field: string, key: string) {
  const keys = task.evaluators.filter((it) => isJudge(it) && it.property === property).map((it) => it.key);
  if (keys.includes(key)) return;
  const others = keys.length ? `Its judges are ${keys.join(", ")}.` : "It has none yet.";
  throw methodFault(field, "unknown_evaluator", `${quote(key)} is not a registered judge of ${property}. ${others}`);
}

/** The draft of a classifier or a cascade. Training gives it its real digest. */
export const untrainedDraft = (method: Method, property: string) => ({
  method,
  identity: {
    technique: "classifier",
    evaluation_basis: { kind: "reference_label", ref: basisRef(property, "labels") },
    epistemic_status: "proxy",
  } as const,
  configDigest: digestOf(method),
  endpointId: null,
});
