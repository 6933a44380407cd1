-- CreateTable
CREATE TABLE "sample_budgets" (
    "id" SERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "design" JSONB NOT NULL,
    "next_at" TIMESTAMPTZ(3) NOT NULL,
    "last_note" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sample_budgets_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "sample_budgets_task_id_idx" ON "sample_budgets"("task_id");

-- CreateIndex
CREATE INDEX "draws_sample_id_revision_idx" ON "draws"("sample_id", "revision");
