import type { GoldState, Outcome } from "@/lib/schemas/ingest";
import type { Visibility } from "@/lib/server/evidence/cases/visibility";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

const { sql } = Prisma;

/** A case as lists and exports need it. Its text and the reasons are as stored: JSON text, or null. */
export type CaseRow = {
  caseId: number;
  id: string;
  class: string | null;
  group: string | null;
  scope: string | null;
  worker: string | null;
  occurredAt: Date;
  blind: boolean;
  input: string | null;
  output: string | null;
  reference: string | null;
  /** Null in a clipped list. */
  evidence: string | null;
  metadata: string | null;
  verdicts: { evaluatorId: number; verdict: Outcome; score: number | null; reason: string | null }[];
  gold: { property: string; state: GoldState; labels: LabelRow[] }[];
  tags: { property: string; tag: string }[];
  notes: { property: string; userId: string; note: string }[];
};
type LabelRow = { rater: string; reason: string | null; score: number | null };

/** Reads cases in the order given, with only what `visibility` allows. With `clip`, the text is cut to that length. */
export function readCases(db: Tx, ids: number[], visibility: Visibility, clip?: number) {
  const text = (column: string) => Prisma.raw(clip ? `left(t.${column}, ${clip})` : `t.${column}`);
  const gold = sql`(SELECT json_agg(json_build_object('property', g.property, 'state', g.state, 'labels',
      (SELECT coalesce(json_agg(json_build_object('rater', l.rater, 'score', l.score,
          'reason', (SELECT reason FROM label_texts WHERE label_id = l.id)) ORDER BY l.adjudication DESC, l.id), '[]')
        FROM live_labels l WHERE l.case_id = g.case_id AND l.property = g.property)) ORDER BY g.property)
    FROM working_gold g WHERE g.case_id = c.id AND NOT c.blind)`;
  // Few cases have a tag or a note, so these are read for all the cases at once.
  const readable = arrayOf(visibility.gold ? ids.filter((id) => !visibility.held.has(id)) : [], "int");
  return db.query<CaseRow[]>`
    WITH tagged AS MATERIALIZED (SELECT case_id, json_agg(json_build_object('property', property, 'tag', tag)) AS tags
        FROM working_tags WHERE case_id = ANY(${readable}) GROUP BY case_id),
      noted AS MATERIALIZED (SELECT case_id,
          json_agg(json_build_object('property', property, 'userId', user_id, 'note', note) ORDER BY id) AS notes
        FROM note_texts WHERE case_id = ANY(${readable}) GROUP BY case_id)
    SELECT c.id AS "caseId", c.external_id AS id,
      c.class, c.group_name AS "group", c.scope, c.worker, c.occurred_at AS "occurredAt", c.blind,
      ${text("input")} AS input, ${text("output")} AS output, ${text("reference")} AS reference,
      ${clip ? sql`NULL::text` : sql`t.evidence`} AS evidence,
      CASE WHEN NOT c.blind THEN ${text("metadata")} END AS metadata,
      (SELECT coalesce(json_agg(json_build_object('evaluatorId', v.evaluator_id, 'verdict', v.verdict, 'score', v.score,
          'reason', (SELECT reason FROM verdict_texts r
            WHERE (r.case_id, r.evaluator_id, r.attempt) = (v.case_id, v.evaluator_id, v.attempt)))), '[]')
        FROM effective_verdicts v WHERE v.case_id = c.id AND NOT c.blind) AS verdicts,
      coalesce(${visibility.gold ? gold : sql`NULL::json`}, '[]') AS gold,
      coalesce(tagged.tags, '[]') AS tags, coalesce(noted.notes, '[]') AS notes
    FROM unnest(${arrayOf(ids, "int")}) WITH ORDINALITY AS wanted(id, place)
      CROSS JOIN LATERAL (SELECT *, id = ANY(${arrayOf([...visibility.held], "int")}) AS blind
        FROM cases WHERE id = wanted.id OFFSET 0) c
      LEFT JOIN LATERAL (SELECT * FROM case_texts WHERE case_id = c.id OFFSET 0) t ON true
      LEFT JOIN tagged ON tagged.case_id = wanted.id
      LEFT JOIN noted ON noted.case_id = wanted.id
    ORDER BY place`;
}

export const tagsOf = ({ tags }: CaseRow, property: string | undefined) =>
  [...new Set(tags.filter((it) => it.property === property).map(({ tag }) => tag))].sort();
