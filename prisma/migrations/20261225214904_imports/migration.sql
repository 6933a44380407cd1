-- CreateTable
CREATE TABLE "imports" (
    "id" TEXT NOT NULL,
    "seq" SERIAL NOT NULL,
    "task" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'running',
    "step" TEXT NOT NULL DEFAULT 'waiting',
    "file_name" TEXT NOT NULL,
    "file_bytes" BIGINT NOT NULL,
    "sha256" TEXT NOT NULL,
    "mapping" TEXT NOT NULL,
    "problems" TEXT NOT NULL DEFAULT '[]',
    "notes" TEXT NOT NULL DEFAULT '[]',
    "actor" JSONB NOT NULL,
    "progress" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "rows" INTEGER NOT NULL DEFAULT 0,
    "written" INTEGER NOT NULL DEFAULT 0,
    "run" INTEGER NOT NULL DEFAULT 0,
    "stalls" INTEGER NOT NULL DEFAULT 0,
    "cases" INTEGER NOT NULL DEFAULT 0,
    "verdicts" INTEGER NOT NULL DEFAULT 0,
    "labels" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "unchanged_cases" INTEGER NOT NULL DEFAULT 0,
    "unchanged_verdicts" INTEGER NOT NULL DEFAULT 0,
    "unchanged_labels" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "imports_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "upload_parts" (
    "upload_id" TEXT NOT NULL,
    "part" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "upload_parts_pkey" PRIMARY KEY ("upload_id","part")
);

-- CreateIndex
CREATE UNIQUE INDEX "imports_seq_key" ON "imports"("seq");

-- CreateIndex
CREATE INDEX "imports_task_seq_idx" ON "imports"("task", "seq");

-- The parts are compressed already.
ALTER TABLE "upload_parts" ALTER COLUMN "bytes" SET STORAGE EXTERNAL;
