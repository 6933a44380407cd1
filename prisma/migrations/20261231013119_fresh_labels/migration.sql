-- Every status now rests on fresh labels. Those that an approved decision counted for a judge stay fresh for it.

ALTER TABLE evaluators
  ADD COLUMN older_labels_fresh BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN trusted_at TIMESTAMPTZ(3);

-- Frozen evidence of these kinds holds no free text but the policy's and the declaration's, which cannot hold a NUL.
CREATE TEMPORARY TABLE decided AS
SELECT m.task_id, m.kind, m.closed_at, b.body::json -> 'facts' AS facts,
  (b.body::json #>> '{basis,policy,freshGold}')::boolean AS fresh_gold
FROM motions m JOIN motion_evidence b ON b.sha256 = m.evidence_sha256
WHERE m.status = 'approved' AND m.kind IN ('succession', 'lift', 'autonomy', 'worker', 'fallback');

UPDATE evaluators e SET trusted_at = (SELECT max(closed_at) FROM decided d
  WHERE d.task_id = e.task_id AND e.key IN (d.facts #>> '{candidate,key}', d.facts #>> '{predecessor,key}'));

-- In 0.1.0 only a handoff asked for fresh labels. A promotion, a worker swap and a fallback counted them all.
UPDATE evaluators e SET older_labels_fresh = true
WHERE EXISTS (SELECT FROM decided d WHERE d.task_id = e.task_id AND (
  (NOT d.fresh_gold AND e.key = d.facts #>> '{candidate,key}')
  OR e.key = d.facts #>> '{predecessor,key}'
  OR e.key IN (SELECT judge ->> 'key' FROM json_array_elements(d.facts -> 'graders') judge)));

DROP TABLE decided;

-- A blocking judge may have kept its status on older labels since its handoff, as when minLabels was raised or its
-- fresh labels were voided. The upgrade alone must not leave it uncalibrated.
UPDATE evaluators e SET older_labels_fresh = true
FROM tasks t, jsonb_array_elements(t.state #> '{declaration,evaluators}') declared
WHERE t.id = e.task_id AND e.trusted_at IS NOT NULL AND declared ->> 'authority' = 'blocking'
  AND e.key = concat_ws(':', declared ->> 'property', declared ->> 'technique', declared ->> 'version')
  AND NOT t.state -> 'suspended' @> to_jsonb(e.key)
  AND (t.state #>> '{policy,minLabels}')::int > (
    SELECT count(*) FROM gold g
    WHERE g.task_id = t.id AND g.property = declared ->> 'property' AND g.state IN ('pass', 'fail')
      AND (g.labelled_at >= e.registered_at OR g.import_id = e.import_id)
      AND EXISTS (SELECT FROM draws d JOIN samples s ON s.id = d.sample_id
        WHERE d.case_id = g.case_id AND s.property = g.property AND s.class IS NULL)
      AND EXISTS (SELECT FROM verdicts v WHERE v.case_id = g.case_id AND v.evaluator_id = e.id));

UPDATE task_revisions SET gold = gold + 1, drawn = gold + 1;
