import { groupBy } from "@/lib/common/collections";
import { canonicalJson, fromStoredText } from "@/lib/common/json";
import { quote } from "@/lib/common/problem";
import type { Entry } from "@/lib/importers/map-row";
import type { Findings } from "@/lib/importers/read-entries";
import type { Mapping } from "@/lib/schemas/import";
import { subjectKeyOf } from "@/lib/server/evidence/attempts/subject-tallies";
import { lastCaseId, storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { digestCases } from "@/lib/server/evidence/ingest/plan-cases";
import type { Db } from "@/lib/server/platform/db";
import { unnest } from "@/lib/server/platform/db/unnest";

const NAMES = ["class", "group", "scope", "worker", "scenario", "trial"] as const;
const TEXTS = ["reference", "evidence", "metadata"] as const;
const FIELDS = [...NAMES, ...TEXTS, "occurredAt"] as const;

/** A stored case with a row's input and output. A time that nobody gave, and so is that of its arrival, is null. */
type Twin = { row: number; id: string } & Record<(typeof FIELDS)[number], unknown>;

/**
 * Points each row that has no id at the stored case with the same input and output, so that a later file adds to the
 * cases of an earlier one. A row that contradicts that case, as by another worker or time, stays a case of its own.
 */
export async function* joinByText(
  db: Db,
  taskId: number,
  mapping: Mapping,
  chunks: AsyncIterable<Entry[]>,
  findings: Findings,
): AsyncGenerator<Entry[]> {
  if (mapping.id || !(await lastCaseId(db, taskId))) return yield* chunks;
  for await (const entries of chunks) {
    const unnamed = entries.filter(({ byText }) => byText);
    const stored = await storedCases(
      db,
      taskId,
      unnamed.map(({ id }) => id),
    );
    const open = unnamed.filter(({ id }) => !stored.has(id));
    const twins = groupBy(open.length ? await findTwins(db, taskId, open) : [], ({ row }) => row);
    for (const entry of open) {
      const [twin, other] = twins.get(entry.row)?.filter((it) => agrees(entry, it, mapping)) ?? [];
      if (twin && other) {
        const message = `The cases ${quote(twin.id)} and ${quote(other.id)} both have this input and output. Add an id column to say which is meant.`;
        findings.problems.push({ row: entry.row, column: mapping.input ?? null, message });
      } else if (twin) {
        Object.assign(entry, { id: twin.id, case: null, caseInFile: false });
        findings.note("Rows with no id were added to the stored case that has the same input and output.");
      }
    }
    yield entries;
  }
}

function agrees({ byText }: Entry, twin: Twin, mapping: Mapping) {
  return FIELDS.filter((field) => mapping[field]).every((field) => {
    const [given, held] = [byText!.case[field] ?? null, twin[field]];
    if (given === null || held === null) return given === held || !byText!.exact;
    const isText = (TEXTS as readonly string[]).includes(field);
    return canonicalJson(given) === canonicalJson(isText ? fromStoredText(String(held)) : held);
  });
}

function findTwins(db: Db, taskId: number, entries: Entry[]) {
  const digests = digestCases(
    entries.map(({ byText }) => byText!.case),
    new Date(0),
  );
  const rows = entries.map(({ row, byText }, at) => ({ row, ...byText!.case, digest: digests[at]!.subjectDigest }));
  const wanted = unnest(rows, {
    place: ["int", (it) => it.row],
    digest: ["text", (it) => it.digest],
    key: ["int", (it) => subjectKeyOf(it.digest)],
    at: ["text", (it) => it.occurredAt?.toISOString()],
  });
  // A text that live traffic repeats may have thousands of cases. The row's time narrows them, and a few tell the rest.
  return db.query<Twin[]>`
    SELECT t.place AS row, c.external_id AS id, c.class, c.group_name AS "group", c.scope, c.worker, c.scenario, c.trial,
      CASE WHEN t.at::timestamptz = c.occurred_at THEN c.occurred_at ELSE nullif(c.occurred_at, c.received_at) END AS "occurredAt",
      x.reference, x.evidence, x.metadata
    FROM ${wanted}, LATERAL (
      SELECT * FROM (SELECT * FROM cases WHERE subject_key = t.key OFFSET 0) twin
      WHERE task_id = ${taskId} AND subject_digest = decode(t.digest, 'hex')
        AND (t.at IS NULL OR occurred_at IN (t.at::timestamptz, received_at))
      ORDER BY id LIMIT 100) c
    LEFT JOIN case_texts x ON x.case_id = c.id`;
}
