ALTER TABLE "evaluators" ADD COLUMN "attesting_import_id" TEXT;

ALTER TABLE "imports" ADD COLUMN "compressed" BOOLEAN NOT NULL DEFAULT false;
