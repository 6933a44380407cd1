import { TouchstoneError } from "@/lib/client/error";
import { api } from "@/lib/queries/client";
import type { Adjudication } from "@/lib/schemas/agreement";
import type { GivenLabel } from "@/lib/schemas/review";

export type ReviewAnswer = {
  action: "label" | "skip" | "undo";
  assignment: number;
  caseId?: string;
  labels?: GivenLabel[];
  /** The answer to this case that the person had before them, or null for none. */
  replaces: string | null;
};
type Ruling = { action: "ruling"; task: string; caseId: string; ruling: Adjudication };

export type NewErrand = ReviewAnswer | Ruling;
export type Refusal = { status: number; code: string; message: string; details?: unknown };

/** Something that a person decided, and the server has yet to confirm. Ids sort in the order of deciding. */
export type Errand = NewErrand & { id: string; refusal?: Refusal };

/** Errands on one subject must arrive in order. */
export const subjectOf = (errand: NewErrand) =>
  errand.action === "ruling" ? JSON.stringify([errand.task, errand.caseId, errand.ruling.property]) : errand.assignment;

export const isTransient = ({ status, code }: Refusal) =>
  [0, 401, 429].includes(status) || status >= 500 || code === "in_progress";

export const patiently = () => ({ signal: AbortSignal.timeout(20_000) });

/** "Your label of c7" */
export const nameOf = ({ action, caseId }: Errand) =>
  `Your ${action}${caseId ? ` ${action === "ruling" ? "on" : "of"} ${caseId}` : ""}`;

export function verdictsOf(errand: Errand) {
  if (errand.action === "ruling") return [errand.ruling];
  return errand.labels ?? [];
}

/** Sends an errand, as often as it takes, to the same effect. It gives the properties that no longer needed a label. */
export async function deliver(errand: Errand): Promise<string[]> {
  const options = { ...patiently(), idempotencyKey: errand.id };
  if (errand.action === "ruling") {
    const { task, caseId: id, ruling } = errand;
    await api("POST /tasks/{task}/cases/{id}/adjudication", { task, id, ...ruling }, options);
    return [];
  }
  // The answer's own id tells the server of a repeat, so these need no key.
  const { action, assignment, labels = [], id: answer, replaces = null } = errand;
  const named = { assignment, answer, replaces };
  if (action === "label")
    return (await api("POST /review/{assignment}/label", { ...named, labels }, patiently())).unneeded;
  await api(`POST /review/{assignment}/${action}`, named, patiently());
  return [];
}

/** A request that timed out rejects with the browser's own error. */
export const refusalOf = (error: unknown): Refusal =>
  error instanceof TouchstoneError
    ? { status: error.status, code: error.code, message: error.message, details: error.details }
    : { status: 0, code: "unreachable", message: "The server did not answer." };
