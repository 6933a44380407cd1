-- AlterTable
ALTER TABLE "standings" ADD COLUMN     "stamp" TEXT NOT NULL DEFAULT '';

-- AlterTable
ALTER TABLE "task_revisions" DROP COLUMN "standings",
ADD COLUMN     "drawn" INTEGER NOT NULL DEFAULT 0;
