import { sha256 } from "@/lib/common/digest";
import { toStoredText } from "@/lib/common/json";
import { invalid, quote } from "@/lib/common/problem";
import { humanEvaluator } from "@/lib/rules/evaluators";
import { keyOf } from "@/lib/schemas/evaluator-key";
import type { MarkedWords } from "@/lib/schemas/marked-words";
import { findEvaluator, refuseIfArchived, type Task, type TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { PREPARED, type Tx } from "@/lib/server/platform/db";
import { unnest } from "@/lib/server/platform/db/unnest";
import { settleGold } from "./settle-gold";

export type NewLabel = {
  caseId: number;
  userId: string;
  /** `user:<id>`, or `column:<name>` for an imported label. */
  rater: string;
  verdict: "pass" | "fail" | "cannot-judge" | "ambiguous" | "withdrawn";
  /** Whether the person could have read the judges' verdicts. */
  sighted: boolean;
  adjudication?: boolean;
  /** A ruling by an owner who had labelled the case. */
  selfRuled?: boolean;
  byMajority?: boolean;
  /** A read that was asked for because of an earlier answer. */
  followUp?: boolean;
  reason?: string | null;
  score?: number | null;
  criteria?: Record<string, string> | null;
  tags?: string[];
  marks?: MarkedWords[];
  /** The version that the person saw, or null for none. By default, the one in force. */
  rubricVersion?: number | null;
  supersedesId?: number | null;
  importId?: string | null;
};

/** The evaluator under which a property's labels are recorded. */
export function findHumanEvaluator(task: Task, property: string): TaskEvaluator {
  const identity = humanEvaluator(task.state.declaration, property);
  if (identity) return findEvaluator(task, keyOf(identity));
  throw invalid(
    "no_human_evaluator",
    `${task.name} declares no human evaluator of ${quote(property)}, so it cannot be labelled. Add one with the basis human_gold.`,
  );
}

/** Appends labels of one property, settles their cases' gold, and returns the labels' ids in order. */
export async function writeLabels(tx: Tx, task: Task, property: string, labels: NewLabel[], now: Date) {
  if (!labels.length) return [];
  const ids = await appendLabels(tx, task, property, labels, now);
  await settleGold(
    tx,
    task,
    property,
    labels.map(({ caseId }) => caseId),
  );
  return ids;
}

/** The first half of `writeLabels`, for a caller that has more to do before it takes the task's gold lock. */
export async function appendLabels(tx: Tx, task: Task, property: string, labels: NewLabel[], now: Date) {
  refuseIfArchived(task);
  const evaluator = findHumanEvaluator(task, property);
  const rubric = task.state.rubrics.find(({ ref }) => ref === evaluator.evaluation_basis.ref);
  const rows = labels.map((label) => ({ ...label, text: toStoredText(label.reason || null) }));
  const source = unnest(rows, {
    case_id: ["int", (it) => it.caseId],
    user_id: ["text", (it) => it.userId],
    rater: ["text", (it) => it.rater],
    adjudication: ["bool", (it) => it.adjudication ?? false],
    self_ruled: ["bool", (it) => it.selfRuled ?? false],
    by_majority: ["bool", (it) => it.byMajority ?? false],
    follow_up: ["bool", (it) => it.followUp ?? false],
    verdict: ["text", (it) => it.verdict],
    score: ["float8", (it) => it.score],
    criteria: ["jsonb", (it) => it.criteria && JSON.stringify(it.criteria)],
    rubric_version: ["int", ({ rubricVersion = rubric?.version }) => rubricVersion],
    supersedes_id: ["int", (it) => it.supersedesId],
    import_id: ["text", (it) => it.importId],
    sighted: ["bool", (it) => it.sighted],
    text_digest: ["bytea", (it) => it.text && sha256(it.text)],
    tags: ["jsonb", (it) => JSON.stringify(it.tags ?? [])],
    reason: ["text", (it) => it.text],
    marks: ["text", (it) => toStoredText(it.marks?.length ? it.marks : null)],
  });
  const written = await tx.query<{ id: number }[]>`
    ${PREPARED} WITH given AS (SELECT nextval('labels_id_seq')::int AS id, * FROM ${source}),
    texts AS (INSERT INTO label_texts (label_id, reason) SELECT id, reason FROM given WHERE reason IS NOT NULL),
    marked AS (INSERT INTO label_mark_texts (label_id, marks) SELECT id, marks FROM given WHERE marks IS NOT NULL)
    INSERT INTO labels (id, case_id, user_id, rater, adjudication, verdict, score, criteria, supersedes_id, import_id,
      self_ruled, by_majority, follow_up,
      sighted, text_digest, tags, task_id, property, evaluator_id, rubric_version, created_at)
    SELECT id, case_id, user_id, rater, adjudication, verdict, score, criteria, supersedes_id, import_id,
      self_ruled, by_majority, follow_up,
      sighted, text_digest, ARRAY(SELECT jsonb_array_elements_text(tags)), ${task.id}::int, ${property}::text,
      ${evaluator.id}::int, rubric_version, ${now}::timestamptz
    FROM given RETURNING id`;
  return written.map(({ id }) => id);
}
