-- Held-out labels, and the record of what each version was built from.

CREATE TABLE seals (
  case_id INTEGER NOT NULL,
  property TEXT NOT NULL,
  task_id INTEGER NOT NULL,
  lot DOUBLE PRECISION NOT NULL,
  unsealed_at TIMESTAMPTZ(3),
  CONSTRAINT seals_pkey PRIMARY KEY (case_id, property)
);
CREATE INDEX seals_task_id_idx ON seals (task_id);

CREATE TABLE version_sources (
  runnable_id INTEGER NOT NULL,
  groups TEXT[],
  read_nothing_else BOOLEAN NOT NULL,
  stages TEXT[],
  CONSTRAINT version_sources_pkey PRIMARY KEY (runnable_id)
);

-- Whatever shows, filters on or learns from single labels reads these two.
CREATE VIEW working_gold AS
SELECT g.* FROM gold g WHERE NOT EXISTS (SELECT FROM seals s
  WHERE s.case_id = g.case_id AND s.property = g.property AND s.unsealed_at IS NULL);

CREATE VIEW working_labels AS
SELECT l.* FROM live_labels l WHERE NOT EXISTS (SELECT FROM seals s
  WHERE s.case_id = l.case_id AND s.property = l.property AND s.unsealed_at IS NULL);
