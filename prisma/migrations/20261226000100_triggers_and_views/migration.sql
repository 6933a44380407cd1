-- Evidence is append-only, whoever asks. Text tables may lose rows, which is how erasure works, but never change one.

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON cases EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON verdicts EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON labels EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON label_voids EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON declarations EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON rubrics EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger_entries EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON drift_alarms EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON motion_evidence EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON votes EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON gate_answers EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON suites EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON paa_records EXECUTE FUNCTION refuse_change();

CREATE TRIGGER erase_only BEFORE UPDATE OR TRUNCATE ON case_texts EXECUTE FUNCTION refuse_change();
CREATE TRIGGER erase_only BEFORE UPDATE OR TRUNCATE ON verdict_texts EXECUTE FUNCTION refuse_change();
CREATE TRIGGER erase_only BEFORE UPDATE OR TRUNCATE ON label_texts EXECUTE FUNCTION refuse_change();

-- The labels that count: not superseded, not an undo, not voided.
CREATE VIEW live_labels AS
SELECT l.* FROM labels l
WHERE l.verdict <> 'withdrawn'
  AND NOT EXISTS (SELECT FROM labels newer WHERE newer.supersedes_id = l.id)
  AND NOT EXISTS (SELECT FROM label_voids v WHERE v.label_id = l.id);

-- One verdict for each case and evaluator: the first that is not an error or, while there is none, the first error.
CREATE VIEW effective_verdicts AS
SELECT v.* FROM verdicts v
WHERE v.counted OR (v.attempt = 1 AND NOT EXISTS (
  SELECT FROM verdicts later WHERE later.case_id = v.case_id AND later.evaluator_id = v.evaluator_id AND later.counted));

-- Repeats are few, and an evaluator's agreement with itself reads only those.
CREATE INDEX verdicts_repeats ON verdicts (evaluator_id, case_id DESC, attempt) WHERE NOT counted AND verdict <> 'error';

-- The parts are compressed already.
ALTER TABLE upload_parts ALTER COLUMN bytes SET STORAGE EXTERNAL;
