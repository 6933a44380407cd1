import { digestOf } from "@/lib/common/digest";
import { stringifyJson } from "@/lib/common/json";
import { compileCheck } from "@/lib/rules/runner/exact-check";
import type { CheckMethod } from "@/lib/schemas/method";
import type { NewRunnable } from "@/lib/schemas/runnable";
import { byteCache } from "@/lib/server/platform/cache/byte-cache";
import { basisRef, methodFault, type Evaluation, type MethodContext, type MethodHandler } from "./method-handler";

const SCHEMA_LENGTH = 100_000;
const COMPILED_BYTES = { each: 50_000, perCharacter: 30 };

/** By digest. The gate opens a check for each case, and a schema takes milliseconds to compile. */
const compiled = byteCache<string, { method: CheckMethod; check: ReturnType<typeof compileCheck> }>(
  "compiledChecks",
  ({ method }) => COMPILED_BYTES.each + COMPILED_BYTES.perCharacter * stringifyJson(method).length,
);

async function openCheck(method: CheckMethod, { runnable }: MethodContext): Promise<Evaluation> {
  const known = compiled.get(runnable.configDigest);
  const check = known?.check ?? compileCheck(method);
  if (!known) compiled.set(runnable.configDigest, { method, check });
  return { batch: 1_000, judge: async (subject) => ({ ...check(subject), costUsd: 0 }) };
}

/** Every kind of exact check. They differ only in the test that `compileCheck` builds. */
export const checkHandler: MethodHandler<CheckMethod> = {
  prepare: async (method, { draft }) => prepareCheck(draft, method),
  open: openCheck,
  openAtOnce: openCheck,
  preview: compileCheck,
};

function prepareCheck({ property, target }: NewRunnable, method: CheckMethod) {
  const text = method.kind === "json-schema" ? stringifyJson(method.schema) : "";
  if (text.length > SCHEMA_LENGTH) throw methodFault("schema", "too_large", "A schema may hold 100,000 characters.");
  if (/\\u0000|\\ud[89a-f]/.test(text.replaceAll("\\\\", "")))
    throw methodFault("schema", "invalid", "Must not hold a NUL or half a surrogate pair.");
  try {
    compileCheck(method);
  } catch (error) {
    throw methodFault(method.kind === "regex" ? "pattern" : "schema", "invalid_check", (error as Error).message);
  }
  const byReference = (method.kind === "equals" || method.kind === "contains") && method.value === undefined;
  const kind = target === "outcome" ? "downstream_result" : byReference ? "reference_label" : "invariant";
  const identity = {
    technique: "deterministic",
    evaluation_basis: { kind, ref: basisRef(property, "check") },
    epistemic_status: "ground_truth",
  } as const;
  // Stored checks have this digest, with false where a judge has the format of its prompt.
  return { method, identity, configDigest: digestOf([method, false]), endpointId: null };
}
