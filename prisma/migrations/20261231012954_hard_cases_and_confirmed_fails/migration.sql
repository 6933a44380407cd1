ALTER TABLE labels
  ADD COLUMN follow_up BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN self_ruled BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN by_majority BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE label_voids ADD COLUMN implied BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE gold ADD COLUMN awaits_confirmation BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE queue_items
  ADD COLUMN confirm_fails BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN follow_up BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE assignments ADD COLUMN follow_up BOOLEAN NOT NULL DEFAULT false, ADD COLUMN skipped_at TIMESTAMPTZ(3);

DROP INDEX queue_items_task_id_open_place_idx;
CREATE INDEX queue_items_task_id_open_follow_up_place_idx ON queue_items (task_id, open, follow_up, place);

CREATE TABLE challenges (
  case_id INTEGER NOT NULL,
  property TEXT NOT NULL,
  task_id INTEGER NOT NULL,
  gold_before TEXT NOT NULL,
  after_label_id INTEGER NOT NULL,
  barred TEXT[],
  CONSTRAINT challenges_pkey PRIMARY KEY (case_id, property)
);
CREATE INDEX challenges_task_id_idx ON challenges (task_id);

CREATE TABLE unsettled_gold (
  case_id INTEGER NOT NULL,
  property TEXT NOT NULL,
  task_id INTEGER NOT NULL,
  CONSTRAINT unsettled_gold_pkey PRIMARY KEY (case_id, property)
);

-- A label that counts again after a void can be superseded a second time.
DROP INDEX labels_supersedes_id_key;

-- The labels that count: of those that are not voided, each rater's newest and the newest ruling, unless it is an undo.
DROP VIEW live_labels;
CREATE VIEW live_labels AS
SELECT l.* FROM labels l
WHERE l.verdict <> 'withdrawn'
  AND NOT EXISTS (SELECT FROM label_voids v WHERE v.label_id = l.id)
  AND NOT EXISTS (SELECT FROM labels newer
    WHERE newer.case_id = l.case_id AND newer.property = l.property AND newer.id > l.id
      AND newer.adjudication = l.adjudication AND (l.adjudication OR newer.rater = l.rater)
      AND NOT EXISTS (SELECT FROM label_voids v WHERE v.label_id = newer.id));

UPDATE queue_items SET confirm_fails = true WHERE sample_id IS NOT NULL;
UPDATE assignments SET skipped_at = expires_at - interval '15 minutes' WHERE state = 'skipped';

-- Earlier voids took only the labels that counted. The superseded labels of the same source must not count again now.
-- The entry is matched as text, since a reason may hold a character that jsonb refuses.
INSERT INTO label_voids (label_id, ledger_seq, implied)
SELECT l.id, min(source.seq), true
FROM (
  SELECT DISTINCT e.seq, e.at, l.task_id,
    CASE WHEN e.body LIKE '%"kind":"person"},"type":"labels.voided"%' THEN l.rater END AS rater,
    CASE WHEN e.body LIKE '%"kind":"import"},"type":"labels.voided"%' THEN l.import_id END AS import_id,
    CASE WHEN e.body LIKE '%"target":{"kind":"rubric"%' THEN l.rubric_version END AS rubric_version, l.evaluator_id
  FROM label_voids v JOIN labels l ON l.id = v.label_id JOIN ledger_entries e ON e.seq = v.ledger_seq) source
JOIN labels l ON l.task_id = source.task_id AND l.created_at <= source.at AND (l.rater = source.rater
  OR l.import_id = source.import_id OR (l.evaluator_id = source.evaluator_id AND l.rubric_version = source.rubric_version))
WHERE l.verdict <> 'withdrawn' AND l.id IN (SELECT supersedes_id FROM labels)
  AND NOT EXISTS (SELECT FROM label_voids v WHERE v.label_id = l.id)
GROUP BY l.id;

-- A ruling goes with the last of the labels that it ruled on.
INSERT INTO label_voids (label_id, ledger_seq, implied)
SELECT ruling.id, max(v.ledger_seq), true
FROM labels ruling
JOIN labels l ON l.case_id = ruling.case_id AND l.property = ruling.property AND l.id < ruling.id AND NOT l.adjudication
  AND l.verdict <> 'withdrawn' AND NOT EXISTS (SELECT FROM labels newer
    WHERE newer.case_id = l.case_id AND newer.supersedes_id = l.id AND newer.id < ruling.id)
LEFT JOIN label_voids v ON v.label_id = l.id
WHERE ruling.adjudication AND NOT EXISTS (SELECT FROM label_voids own WHERE own.label_id = ruling.id)
GROUP BY ruling.id HAVING bool_and(v.label_id IS NOT NULL);

-- The server settles these by today's rule before it takes a request.
INSERT INTO unsettled_gold (case_id, property, task_id)
SELECT case_id, property, task_id FROM labels
WHERE verdict = 'cannot-judge' OR id IN (SELECT label_id FROM label_voids)
UNION SELECT case_id, unnest(properties), task_id FROM assignments WHERE state = 'skipped'
UNION SELECT g.case_id, g.property, g.task_id FROM gold g JOIN queue_items q USING (case_id, property)
WHERE g.state = 'fail' AND g.labels = 1 AND g.import_id IS NULL AND q.confirm_fails;
