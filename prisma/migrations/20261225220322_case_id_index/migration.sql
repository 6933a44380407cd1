-- DropIndex
DROP INDEX "cases_task_id_external_id_key";

-- CreateIndex
CREATE UNIQUE INDEX "cases_external_id_task_id_key" ON "cases"("external_id", "task_id");
