ALTER TABLE "alerts" ADD COLUMN "cause" TEXT;

-- Stored alerts get the cause that the monitors would give them, so that none is announced a second time.
UPDATE "alerts" SET "cause" = CASE
    WHEN "kind" IN ('drift', 'below', 'class_below', 'under_bar', 'abstention', 'passed_on', 'verdict_shift') THEN 'accuracy'
    WHEN "kind" IN ('stale', 'stale_soon') THEN 'age'
    WHEN "kind" IN ('stopped', 'silent') THEN 'running'
    WHEN "kind" IN ('exact_check', 'escapes') THEN 'bad_work'
    ELSE "kind"
  END || coalesce(':' || coalesce("evaluator", CASE WHEN "kind" IN ('disagreement', 'stopped') THEN "open_key"::json ->> 3 END), '');

ALTER TABLE "alerts" ALTER COLUMN "cause" SET NOT NULL;

ALTER TABLE "inbox_items" ADD COLUMN "cause" TEXT;
CREATE INDEX "inbox_items_task_cause_idx" ON "inbox_items"("task", "cause");

ALTER TABLE "evaluators" ADD COLUMN "muted_at" TIMESTAMPTZ(3), ADD COLUMN "muted_by" TEXT;
