-- AlterTable
ALTER TABLE "standings" ADD COLUMN     "rests_until" TIMESTAMPTZ(3);
