import { sha256 } from "@/lib/common/digest";
import { canonicalJson, stringifyJson, toStoredText } from "@/lib/common/json";
import { LIMITS } from "@/lib/common/limits";
import { quote } from "@/lib/common/problem";
import { shownClass } from "@/lib/rules/mending";
import { NO_USAGE, readUsage, type Usage } from "@/lib/rules/release/usage";
import type { NewCase } from "@/lib/schemas/ingest";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { CaseFacts } from "@/lib/server/evidence/cases/stored-cases";
import { sum } from "@/lib/stats";
import { futureTime, isFuture, type BatchFault } from "./batch-faults";

const EXTRAS = ["reference", "metadata", "intent", "evidence"] as const;
type Text = { input: string; output: string } & Record<(typeof EXTRAS)[number], string | null>;
export type PlannedCase = CaseFacts & {
  inputDigest: string;
  text: Text;
  usage: Usage;
  size: number;
  sentClass?: string | null;
};

/** The part of planning that needs no database: each case's stored text and digests. */
export const digestCases = (cases: NewCase[] | undefined, now: Date) => (cases ?? []).map((given) => plan(given, now));

/** Sorts cases into new and unchanged, and adds the new ones to `known`. */
export function planCases(
  task: Task,
  cases: NewCase[],
  digested: PlannedCase[],
  known: Map<string, CaseFacts>,
  now: Date,
) {
  const created: PlannedCase[] = [];
  const faults: BatchFault[] = [];
  digested.forEach((sent, index) => {
    const planned = underShownClass(task, sent);
    const earlier = known.get(planned.externalId);
    if (earlier)
      return faults.push(
        ...changedCaseFaults(underShownClass(task, earlier), planned, cases[index]!, `/cases/${index}`),
      );
    faults.push(...newCaseFaults(task, planned, now, `/cases/${index}`));
    known.set(planned.externalId, planned);
    created.push(planned);
  });
  return { created, unchanged: cases.length - created.length, faults };
}

/** A case of a class that was merged into another is stored under that one, with the class that it was sent with. */
function underShownClass<Case extends CaseFacts>({ state }: Task, sent: Case): Case {
  const shown = shownClass(state, sent.class);
  return shown === sent.class ? sent : { ...sent, class: shown, sentClass: sent.class };
}

function plan(given: NewCase, now: Date): PlannedCase {
  const text = {
    input: stringifyJson(given.input),
    output: stringifyJson(given.output),
    reference: toStoredText(given.reference),
    metadata: toStoredText(given.metadata),
    intent: toStoredText(given.intent),
    evidence: toStoredText(given.evidence),
  };
  // Only an object has keys to sort, so anything else is canonical as it is stored.
  const canonical = (field: keyof Text) =>
    text[field] && typeof given[field] === "object" ? canonicalJson(given[field]) : (text[field] ?? "null");
  const input = canonical("input");
  const subjectDigest = sha256(`{"input":${input},"output":${canonical("output")}}`);
  return {
    id: 0,
    externalId: given.id,
    class: given.class ?? null,
    group: given.group ?? null,
    scope: given.scope ?? null,
    worker: given.worker ?? null,
    scenario: given.scenario ?? null,
    trial: given.trial ?? null,
    inputDigest: sha256(input).slice(0, 16),
    subjectDigest,
    textDigest: sha256(`["${subjectDigest}",${EXTRAS.map(canonical).join(",")}]`),
    occurredAt: given.occurredAt ?? now,
    text,
    usage: given.scenario ? readUsage(given.metadata) : NO_USAGE,
    size: sum(Object.values(text), (it) => (it ? Buffer.byteLength(it) : 0)),
  };
}

function newCaseFaults(task: Task, { externalId, scope, occurredAt, size }: PlannedCase, now: Date, path: string) {
  const faults: BatchFault[] = [];
  if (size > LIMITS.caseBytes) {
    const message = `A case may hold 1 MB, and ${quote(externalId)} holds ${size.toLocaleString("en")} bytes.`;
    faults.push({ status: 413, code: "too_large", path, message });
  }
  const { scopes } = task.state.declaration;
  if (scopes && scope !== null && !scopes.includes(scope)) {
    const message = `${task.name} declares no scope ${quote(scope)}. It has ${scopes.join(", ")}.`;
    faults.push({ status: 422, code: "unknown_scope", path: `${path}/scope`, message });
  }
  if (isFuture(occurredAt, now)) faults.push(futureTime(occurredAt, `${path}/occurredAt`));
  return faults;
}

function* changedCaseFaults(
  earlier: CaseFacts,
  planned: CaseFacts,
  given: NewCase,
  path: string,
): Generator<BatchFault> {
  const changed: string[] = (["class", "group", "scope", "worker", "scenario", "trial"] as const).filter(
    (field) => earlier[field] !== planned[field],
  );
  if (earlier.subjectDigest !== planned.subjectDigest) changed.push("input or output");
  else if (earlier.textDigest !== planned.textDigest) changed.push("reference, metadata, intent or evidence");
  if (given.occurredAt && given.occurredAt.getTime() !== earlier.occurredAt.getTime()) changed.push("occurredAt");
  if (!changed.length) return;
  const message = `The case ${quote(given.id)} was already sent with another ${changed.join(" and ")}. A case never changes.`;
  yield { status: 409, code: "case_conflict", path, message };
}
