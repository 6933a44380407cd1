-- CreateTable
CREATE TABLE "case_aliases" (
    "task_id" INTEGER NOT NULL,
    "alias" TEXT NOT NULL,
    "case_id" INTEGER NOT NULL,

    CONSTRAINT "case_aliases_pkey" PRIMARY KEY ("alias","task_id")
);

-- CreateTable
CREATE TABLE "waiting_verdicts" (
    "id" BIGSERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "subjects" TEXT[],
    "evaluator" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "score" DOUBLE PRECISION,
    "reason" TEXT,
    "at" TIMESTAMPTZ(3),
    "received_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "waiting_verdicts_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "waiting_verdicts_task_id_id_idx" ON "waiting_verdicts"("task_id", "id");
