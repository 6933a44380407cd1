-- A trial's cost and time decide a release, so they move out of its metadata, which can be erased.
ALTER TABLE cases ADD COLUMN cost_usd double precision, ADD COLUMN latency_ms double precision;

-- As `readUsage` reads a figure: a number that is not negative, or the text of one.
CREATE FUNCTION pg_temp.figure(given text) RETURNS double precision LANGUAGE sql AS $$
  SELECT CASE WHEN given ~ '^ *([0-9]{1,21}(\.[0-9]{0,30})?|\.[0-9]{1,30})([eE][+-]?[0-9]{1,2})? *$'
    THEN given::double precision END
$$;

ALTER TABLE cases DISABLE TRIGGER append_only;

UPDATE cases SET cost_usd = pg_temp.figure(metadata ->> 'costUsd'), latency_ms = pg_temp.figure(metadata ->> 'latencyMs')
FROM (
  -- PostgreSQL cannot read JSON that holds an escaped NUL or a lone surrogate, and no figure has an escape in it.
  SELECT t.case_id, regexp_replace(t.metadata, '\\.', '?', 'g')::json AS metadata
  FROM cases c JOIN case_texts t ON t.case_id = c.id
  WHERE c.scenario IS NOT NULL AND t.metadata LIKE '{%'
) trial
WHERE id = trial.case_id;

ALTER TABLE cases ENABLE TRIGGER append_only;

DROP FUNCTION pg_temp.figure;
