-- CreateTable
CREATE TABLE "suites" (
    "task_id" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "body" JSONB NOT NULL,
    "regressions" JSONB NOT NULL,
    "retired" BOOLEAN NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "suites_pkey" PRIMARY KEY ("task_id","name","version")
);

-- CreateTable
CREATE TABLE "endpoints" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "sealed_secret" TEXT,
    "models" JSONB NOT NULL,
    "concurrency" INTEGER NOT NULL,
    "timeout_seconds" DOUBLE PRECISION NOT NULL,
    "retries" INTEGER NOT NULL,
    "monthly_cap_usd" DOUBLE PRECISION NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "endpoints_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "endpoint_spending" (
    "endpoint_id" INTEGER NOT NULL,
    "month" TEXT NOT NULL,
    "usd" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "endpoint_spending_pkey" PRIMARY KEY ("endpoint_id","month")
);

-- CreateTable
CREATE TABLE "runnables" (
    "id" SERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "identity" JSONB NOT NULL,
    "method" JSONB NOT NULL,
    "config_digest" TEXT NOT NULL,
    "endpoint_id" INTEGER,
    "status" TEXT NOT NULL,
    "share" DOUBLE PRECISION NOT NULL DEFAULT 1,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "cursor" INTEGER NOT NULL DEFAULT 0,
    "draws_seen" INTEGER NOT NULL DEFAULT 0,
    "problem" TEXT,
    "lease_token" TEXT,
    "lease_until" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "runnables_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "runs" (
    "id" SERIAL NOT NULL,
    "runnable_id" INTEGER NOT NULL,
    "over" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "total" INTEGER NOT NULL,
    "done" INTEGER NOT NULL DEFAULT 0,
    "errors" INTEGER NOT NULL DEFAULT 0,
    "cost_usd" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "cursor" INTEGER NOT NULL DEFAULT 0,
    "last_case_id" INTEGER NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "runs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "draft_verdicts" (
    "runnable_id" INTEGER NOT NULL,
    "case_id" INTEGER NOT NULL,
    "attempt" INTEGER NOT NULL,
    "verdict" "VerdictValue" NOT NULL,
    "cost_usd" DOUBLE PRECISION,
    "received_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "draft_verdicts_pkey" PRIMARY KEY ("runnable_id","case_id","attempt")
);

-- CreateTable
CREATE TABLE "draft_verdict_texts" (
    "case_id" INTEGER NOT NULL,
    "runnable_id" INTEGER NOT NULL,
    "attempt" INTEGER NOT NULL,
    "judgement" TEXT NOT NULL,

    CONSTRAINT "draft_verdict_texts_pkey" PRIMARY KEY ("case_id","runnable_id","attempt")
);

-- CreateIndex
CREATE UNIQUE INDEX "endpoints_name_key" ON "endpoints"("name");

-- CreateIndex
CREATE UNIQUE INDEX "runnables_task_id_key_key" ON "runnables"("task_id", "key");

-- CreateIndex
CREATE INDEX "runs_runnable_id_id_idx" ON "runs"("runnable_id", "id");

-- CreateIndex
CREATE INDEX "cases_task_id_scenario_worker_idx" ON "cases"("task_id", "scenario", "worker");

-- AddForeignKey
ALTER TABLE "endpoint_spending" ADD CONSTRAINT "endpoint_spending_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "runnables" ADD CONSTRAINT "runnables_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "runs" ADD CONSTRAINT "runs_runnable_id_fkey" FOREIGN KEY ("runnable_id") REFERENCES "runnables"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON suites EXECUTE FUNCTION refuse_change();

CREATE INDEX "cases_task_id_id_idx" ON "cases"("task_id", "id");
