-- Who sent each row, so that an import can be undone. Imports made before this did not record it.

ALTER TABLE imports ADD COLUMN undoable BOOLEAN NOT NULL DEFAULT false, ADD COLUMN declared_version INTEGER;
ALTER TABLE imports ALTER COLUMN undoable SET DEFAULT true;
ALTER TABLE cases ADD COLUMN import_seq INTEGER, ADD COLUMN sent_class TEXT;
ALTER TABLE verdicts ADD COLUMN import_seq INTEGER;
ALTER TABLE tasks ADD COLUMN first_seq INTEGER NOT NULL DEFAULT 0, ADD COLUMN deleted BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE task_revisions ADD COLUMN mended INTEGER NOT NULL DEFAULT 0;

CREATE TABLE import_chunks (
  import_seq INTEGER NOT NULL,
  position INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  case_ids INTEGER[],
  CONSTRAINT import_chunks_pkey PRIMARY KEY (import_seq, position)
);

CREATE TABLE resends (
  case_id INTEGER NOT NULL,
  evaluator_id INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  import_seq INTEGER NOT NULL,
  CONSTRAINT resends_pkey PRIMARY KEY (case_id, evaluator_id, attempt, import_seq)
);

CREATE TABLE label_resends (
  label_id INTEGER NOT NULL,
  import_id TEXT NOT NULL,
  user_id TEXT NOT NULL,
  created_at TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT label_resends_pkey PRIMARY KEY (label_id, import_id)
);

CREATE TABLE sample_rounds (
  id SERIAL NOT NULL,
  sample_id INTEGER NOT NULL,
  round INTEGER NOT NULL,
  import_id TEXT,
  case_ids INTEGER[],
  positions_before INTEGER[],
  frame_before BYTEA,
  strata_before JSONB,
  CONSTRAINT sample_rounds_pkey PRIMARY KEY (id)
);
CREATE INDEX sample_rounds_sample_id_idx ON sample_rounds (sample_id);

CREATE TABLE removed_voids (
  label_id INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  ledger_seq INTEGER NOT NULL,
  CONSTRAINT removed_voids_pkey PRIMARY KEY (label_id)
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON removed_voids EXECUTE FUNCTION refuse_change();

CREATE TABLE mendings (
  ledger_seq INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  stage INTEGER NOT NULL DEFAULT 0,
  cursor INTEGER NOT NULL DEFAULT 0,
  CONSTRAINT mendings_pkey PRIMARY KEY (ledger_seq)
);

-- Evidence stays append-only. The one exception is a transaction that names an unfinished mending, which a ledger entry
-- must stand behind. Even that never touches the ledger, a vote or a gate answer, nor the evidence of another task.

CREATE FUNCTION current_mending(OUT task_id INTEGER, OUT type TEXT) LANGUAGE sql STABLE AS $$
  SELECT m.task_id, e.type FROM mendings m JOIN ledger_entries e ON e.seq = m.ledger_seq
  WHERE m.ledger_seq = nullif(current_setting('touchstone.mending', true), '')::int
$$;

CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  act TEXT := (current_mending()).type;
BEGIN
  IF TG_TABLE_NAME NOT IN ('ledger_entries', 'motion_evidence', 'votes', 'gate_answers') AND (
    (TG_OP = 'DELETE' AND act IN ('import.undone', 'task.deleted'))
    OR (TG_OP = 'UPDATE' AND act = 'import.undone' AND TG_TABLE_NAME IN ('cases', 'verdicts', 'labels'))
    OR (TG_OP = 'UPDATE' AND act = 'classes.merged' AND TG_TABLE_NAME = 'cases'))
  THEN RETURN NULL;
  END IF;
  RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END $$;

-- These two narrow a mending. Outside one, append_only refuses, unless a migration has switched it off.

-- A mending may change only the columns that the trigger names.
CREATE FUNCTION refuse_other_columns() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF to_jsonb(OLD) - TG_ARGV = to_jsonb(NEW) - TG_ARGV OR (current_mending()).type IS NULL THEN RETURN NEW; END IF;
  RAISE EXCEPTION '% is append-only: a mending may change only %', TG_TABLE_NAME, TG_ARGV;
END $$;

CREATE TRIGGER mend_columns BEFORE UPDATE ON cases FOR EACH ROW
  EXECUTE FUNCTION refuse_other_columns('import_seq', 'class', 'sent_class');
CREATE TRIGGER mend_columns BEFORE UPDATE ON verdicts FOR EACH ROW EXECUTE FUNCTION refuse_other_columns('import_seq');
CREATE TRIGGER mend_columns BEFORE UPDATE ON labels FOR EACH ROW
  EXECUTE FUNCTION refuse_other_columns('import_id', 'user_id', 'created_at', 'supersedes_id');

CREATE FUNCTION refuse_other_tasks() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  own INTEGER := (current_mending()).task_id;
  strays BOOLEAN;
BEGIN
  IF own IS NULL THEN RETURN NULL; END IF;
  IF TG_TABLE_NAME = 'verdicts' THEN
    strays := EXISTS (SELECT FROM changed WHERE evaluator_id NOT IN (SELECT id FROM evaluators WHERE task_id = own));
  ELSE
    strays := EXISTS (SELECT FROM changed WHERE task_id IS DISTINCT FROM own);
  END IF;
  IF strays THEN RAISE EXCEPTION '% is append-only: a mending may change only its own task', TG_TABLE_NAME; END IF;
  RETURN NULL;
END $$;

DO $$
DECLARE
  name TEXT;
  operation TEXT;
BEGIN
  FOREACH name IN ARRAY ARRAY['cases', 'verdicts', 'labels', 'declarations', 'rubrics', 'suites'] LOOP
    FOREACH operation IN ARRAY ARRAY['update', 'delete'] LOOP
      EXECUTE format('CREATE TRIGGER %I AFTER %s ON %I REFERENCING OLD TABLE AS changed EXECUTE FUNCTION refuse_other_tasks()',
        'mend_scope_' || operation, operation, name);
    END LOOP;
  END LOOP;
END $$;

-- A mending finds a case's rows by its id.
CREATE INDEX case_aliases_case_id_idx ON case_aliases (case_id);
CREATE INDEX draft_verdicts_case_id_idx ON draft_verdicts (case_id);
