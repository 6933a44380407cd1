ALTER TABLE "runnables"
  ADD COLUMN "failures_in_a_row" INTEGER NOT NULL DEFAULT 0,
  ADD COLUMN "stopped_at" TIMESTAMPTZ(3);
