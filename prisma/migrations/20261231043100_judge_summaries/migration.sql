CREATE TABLE "judge_summaries" (
    "task_id" INTEGER NOT NULL,
    "stamp" TEXT NOT NULL,
    "summary" TEXT NOT NULL,

    CONSTRAINT "judge_summaries_pkey" PRIMARY KEY ("task_id")
);

CREATE INDEX "case_days_task_id_class_idx" ON "case_days"("task_id", "class");
