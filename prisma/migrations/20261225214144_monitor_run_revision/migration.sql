-- AlterTable
ALTER TABLE "monitor_runs" ADD COLUMN     "revision" INTEGER NOT NULL DEFAULT 0;
