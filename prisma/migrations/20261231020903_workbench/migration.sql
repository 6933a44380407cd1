-- How long a draft took over each case, and the record of "Improve it".

ALTER TABLE draft_verdicts ADD COLUMN latency_ms DOUBLE PRECISION;

-- The judgement is matched as text, since a reason may hold a character that the JSON types refuse.
UPDATE draft_verdicts v SET latency_ms = substring(t.judgement FROM '"latencyMs":(\d+)')::float8
FROM draft_verdict_texts t WHERE (t.runnable_id, t.case_id, t.attempt) = (v.runnable_id, v.case_id, v.attempt);

CREATE TABLE improvements (
  id SERIAL NOT NULL,
  runnable_id INTEGER NOT NULL,
  writer_endpoint TEXT NOT NULL,
  writer_model TEXT NOT NULL,
  max_rounds INTEGER NOT NULL,
  cap_usd DOUBLE PRECISION NOT NULL,
  cost_usd DOUBLE PRECISION NOT NULL DEFAULT 0,
  study_cases INTEGER[],
  check_cases INTEGER[],
  status TEXT NOT NULL,
  ending TEXT,
  step INTEGER NOT NULL DEFAULT 0,
  progress JSONB,
  rounds JSONB NOT NULL,
  created_at TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT improvements_pkey PRIMARY KEY (id)
);
CREATE INDEX improvements_runnable_id_id_idx ON improvements (runnable_id, id);
