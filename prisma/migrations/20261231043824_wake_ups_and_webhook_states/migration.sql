ALTER TABLE "webhooks" ADD COLUMN "disabled_at" TIMESTAMPTZ(3), ADD COLUMN "paused_until" TIMESTAMPTZ(3);

-- These wake the long polls of the gate: see lib/server/governance/gate/wait-for-answer.ts.
-- A topic is a task's id, for all of its polls, or that and a case's id, for the polls of one case.

CREATE FUNCTION wake_polls_of_case() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('wake_up', task_id || ':' || external_id) FROM cases WHERE id = OLD.case_id;
  RETURN NULL;
END $$;

-- Its argument names the column that holds the task's id.
CREATE FUNCTION wake_polls_of_task() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE task int := to_jsonb(OLD) ->> TG_ARGV[0];
BEGIN
  PERFORM pg_notify('wake_up', task::text);
  RETURN NULL;
END $$;

-- Statuses are stored by deleting them all and inserting them again, so this looks at the end of the transaction.
CREATE FUNCTION wake_polls_of_class() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('wake_up', task_id::text) FROM evaluators WHERE id = OLD.evaluator_id AND NOT EXISTS (
    SELECT FROM standings WHERE evaluator_id = OLD.evaluator_id AND class = OLD.class AND status = 'below');
  RETURN NULL;
END $$;

CREATE TRIGGER wake_when_ended AFTER UPDATE OF state ON holds FOR EACH ROW
  WHEN (OLD.state = 'open' AND NEW.state <> 'open') EXECUTE FUNCTION wake_polls_of_case();
CREATE TRIGGER wake_when_deleted AFTER DELETE ON holds FOR EACH ROW
  WHEN (OLD.state = 'open') EXECUTE FUNCTION wake_polls_of_task('task_id');
CREATE TRIGGER wake_when_changed AFTER UPDATE ON tasks FOR EACH ROW
  WHEN (OLD.state::text <> NEW.state::text OR OLD.hidden <> NEW.hidden) EXECUTE FUNCTION wake_polls_of_task('id');
CREATE TRIGGER wake_when_ended AFTER UPDATE ON disagreements FOR EACH ROW
  WHEN (OLD.persistent AND NOT NEW.persistent) EXECUTE FUNCTION wake_polls_of_task('task_id');
CREATE TRIGGER wake_when_deleted AFTER DELETE ON disagreements FOR EACH ROW
  WHEN (OLD.persistent) EXECUTE FUNCTION wake_polls_of_task('task_id');
CREATE CONSTRAINT TRIGGER wake_when_recovered AFTER DELETE ON standings DEFERRABLE INITIALLY DEFERRED FOR EACH ROW
  WHEN (OLD.status = 'below' AND OLD.class <> '') EXECUTE FUNCTION wake_polls_of_class();
