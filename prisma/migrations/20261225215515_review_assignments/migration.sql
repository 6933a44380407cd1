-- CreateEnum
CREATE TYPE "AssignmentState" AS ENUM ('held', 'labelled', 'skipped', 'released');

-- AlterTable
ALTER TABLE "queue_items" ADD COLUMN     "raters" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "assignments" (
    "id" SERIAL NOT NULL,
    "user_id" TEXT NOT NULL,
    "task_id" INTEGER NOT NULL,
    "case_id" INTEGER NOT NULL,
    "properties" TEXT[],
    "state" "AssignmentState" NOT NULL,
    "urgent" BOOLEAN NOT NULL,
    "label_ids" INTEGER[],
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "labelled_at" TIMESTAMPTZ(3),

    CONSTRAINT "assignments_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "class_reviewers" (
    "task_id" INTEGER NOT NULL,
    "class" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,

    CONSTRAINT "class_reviewers_pkey" PRIMARY KEY ("task_id","class","user_id")
);

-- CreateIndex
CREATE INDEX "assignments_state_expires_at_idx" ON "assignments"("state", "expires_at");

-- CreateIndex
CREATE INDEX "assignments_user_id_state_labelled_at_idx" ON "assignments"("user_id", "state", "labelled_at");

-- CreateIndex
CREATE INDEX "assignments_user_id_id_idx" ON "assignments"("user_id", "id");

-- CreateIndex
CREATE INDEX "assignments_case_id_idx" ON "assignments"("case_id");

-- CreateIndex
CREATE INDEX "queue_items_task_id_open_held_until_idx" ON "queue_items"("task_id", "open", "held_until");
