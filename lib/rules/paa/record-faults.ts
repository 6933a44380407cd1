import { canonicalJson } from "@/lib/common/json";
import type { Declaration } from "@/lib/schemas/declaration";
import type { Fault } from "@/lib/schemas/faults";
import { isOperating, type PaaRecord } from "@/lib/schemas/paa";
import { keyOf } from "../../schemas/evaluator-key";

/** A case's scope as a record must give it: null where none is declared. Undefined if PAA has no way to say it. */
export function declaredScope({ scopes }: Declaration, scope: string | null) {
  if (!scopes) return null;
  return scopes.find((it) => it === scope);
}

/** How a well-formed record contradicts its task's declarations, by version. The codes are PAA's. */
export function* recordFaults(record: PaaRecord, declarations: Map<number, Declaration>): Generator<Fault> {
  const fault = (code: string, path: string, message: string) => ({
    code: `${isOperating(record) ? "operating" : "evidence"}.${code}`,
    path,
    message,
  });
  const { task, declaration_version: version, scope } = record;
  const declaration = declarations.get(version);
  if (declaration?.task !== task) {
    const message = `This is a record of version ${version} of ${task}, which is not one of this task's declarations.`;
    yield fault("unregistered_declaration_version", "/declaration_version", message);
    return;
  }
  if (declaredScope(declaration, scope) !== scope) {
    const expected = declaration.scopes ? `one of ${declaration.scopes.join(", ")}` : "null, since none is declared";
    yield fault("undeclared_scope", "/scope", `The scope must be ${expected}.`);
  }
  if (isOperating(record)) return;
  const identity = canonicalJson(record.evaluator);
  if (!declaration.evaluators.some((it) => canonicalJson(it) === identity)) {
    const message = `No evaluator of version ${version} equals ${keyOf(record.evaluator)} in all seven fields.`;
    yield fault("evaluator_identity_mismatch", "/evaluator", message);
  }
}
