-- CreateTable
CREATE TABLE "paa_records" (
    "task_id" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "record_id" TEXT NOT NULL,
    "subject_id" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "body" TEXT,

    CONSTRAINT "paa_records_pkey" PRIMARY KEY ("task_id","kind","record_id")
);

-- CreateIndex
CREATE INDEX "paa_records_task_id_subject_id_idx" ON "paa_records"("task_id", "subject_id");

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON paa_records EXECUTE FUNCTION refuse_change();
