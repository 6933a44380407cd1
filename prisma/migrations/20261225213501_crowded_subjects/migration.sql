-- CreateTable
CREATE TABLE "crowded_subjects" (
    "task_id" INTEGER NOT NULL,
    "subject_digest" TEXT NOT NULL,
    "tallies" JSONB NOT NULL,

    CONSTRAINT "crowded_subjects_pkey" PRIMARY KEY ("task_id","subject_digest")
);
