import { replayOrder, type DrawnCase } from "@/lib/rules/calibration/calibration-data";
import { isBuiltFrom, type Sources } from "@/lib/rules/calibration/freshness";
import { groupOf } from "@/lib/rules/calibration/groups";
import type { GoldState, Outcome } from "@/lib/schemas/ingest";
import type { Tx } from "@/lib/server/platform/db";

const PAGE = 250;

type Row = [
  caseId: number,
  stratum: number,
  position: number,
  fromQueue: boolean,
  example: boolean,
  subject: [
    externalId: string,
    className: string | null,
    scope: string | null,
    worker: string | null,
    occurredAt: number,
    grouping: [group: string | null, scenario: string | null, inputDigest: string | null, subjectDigest: string],
  ],
  gold:
    | [
        state: GoldState,
        groundTruth: boolean,
        labelledAt: number,
        importId: string | null,
        awaitsConfirmation: boolean,
        seal: [unsealedAt: number | null] | null,
      ]
    | null,
  attempts: [evaluatorId: number, outcome: Outcome, at: number, score: number | null][] | null,
];

/** `keys` are the evaluators' by id. `byInput` says whether cases with the same input are one group. */
type Reading = { keys: Map<number, string>; byInput: boolean; sources: ReadonlyMap<string, Sources> };

/** A sample's drawn cases that changed after a revision, in pages that are quick to read and to take in. */
export async function* readDraws(db: Tx, sampleId: number, property: string, since: number, reading: Reading) {
  for (let after = 0; ;) {
    // A counted attempt comes after any error before it, and so replaces it below.
    const [{ page }] = await db.query<[{ page: string | null }]>`
      SELECT json_agg(json_build_array(d.case_id, d.stratum, d.position,
        NOT d.prelabelled AND NOT EXISTS (SELECT FROM queue_items q WHERE q.case_id = d.case_id
          AND q.property = ${property} AND (q.handpicked OR q.held_until IS NOT NULL) OFFSET 0),
        EXISTS (SELECT FROM rubric_examples x WHERE x.case_id = d.case_id AND x.property = ${property}),
        (SELECT json_build_array(c.external_id, c.class, c.scope, c.worker, date_part('epoch', c.occurred_at),
            json_build_array(c.group_name, c.scenario, encode(c.input_digest, 'hex'), encode(substr(c.subject_digest, 1, 8), 'hex')))
          FROM cases c WHERE c.id = d.case_id),
        (SELECT json_build_array(g.state, g.ground_truth, date_part('epoch', g.labelled_at), g.import_id,
            g.awaits_confirmation, (SELECT json_build_array(date_part('epoch', s.unsealed_at)) FROM seals s
              WHERE s.case_id = g.case_id AND s.property = g.property))
          FROM gold g WHERE g.case_id = d.case_id AND g.property = ${property} AND g.state <> 'pending'),
        (SELECT json_agg(json_build_array(v.evaluator_id, v.verdict, date_part('epoch', v.at), v.score) ORDER BY v.attempt)
          FROM verdicts v WHERE v.case_id = d.case_id AND (v.counted OR v.attempt = 1))
      ) ORDER BY d.case_id)::text AS page
      FROM (SELECT * FROM draws WHERE sample_id = ${sampleId} AND case_id > ${after} AND revision > ${since}
        ORDER BY case_id LIMIT ${PAGE}) d`;
    const rows = JSON.parse(page ?? "[]") as Row[];
    yield rows.map((row) => toDrawnCase(sampleId, row, reading));
    if (rows.length < PAGE) return;
    after = rows.at(-1)![0];
  }
}

const ms = (seconds: number) => Math.round(seconds * 1000);

function toDrawnCase(sampleId: number, row: Row, { keys, byInput, sources }: Reading): DrawnCase {
  const [caseId, stratum, position, fromQueue, example, subject, gold, attempts] = row;
  const [externalId, name, scope, worker, occurred, [group, scenario, inputDigest, subjectDigest]] = subject;
  const verdicts: DrawnCase["verdicts"] = {};
  const ownGroup = groupOf({ group, scenario, inputDigest, subjectDigest }, byInput);
  for (const [id, outcome, at, score] of attempts ?? []) {
    const key = keys.get(id)!;
    if (!isBuiltFrom({ sources }, key, ownGroup)) verdicts[key] = { outcome, at: ms(at), score };
  }
  return {
    sampleId,
    stratum,
    position,
    fromQueue,
    caseId,
    externalId,
    group: ownGroup,
    class: name,
    scope,
    worker,
    occurredAt: ms(occurred),
    order: replayOrder(ms(occurred), externalId),
    example,
    gold: gold && {
      state: gold[0],
      groundTruth: gold[1],
      labelledAt: ms(gold[2]),
      importId: gold[3],
      awaitsConfirmation: gold[4],
      ...(gold[5] && (gold[5][0] === null ? { sealed: true } : { unsealedAt: ms(gold[5][0]) })),
    },
    verdicts,
  };
}
