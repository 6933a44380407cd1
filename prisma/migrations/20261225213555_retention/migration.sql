-- CreateTable
CREATE TABLE "retentions" (
    "task_id" INTEGER NOT NULL,
    "days" INTEGER NOT NULL,
    "last_case_id" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "retentions_pkey" PRIMARY KEY ("task_id")
);
