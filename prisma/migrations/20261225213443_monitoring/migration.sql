-- CreateTable
CREATE TABLE "alerts" (
    "id" SERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "open_key" TEXT,
    "kind" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "evaluator" TEXT,
    "class" TEXT,
    "title" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "step_label" TEXT NOT NULL,
    "step_href" TEXT NOT NULL,
    "opened_at" TIMESTAMPTZ(3) NOT NULL,
    "acknowledged_at" TIMESTAMPTZ(3),
    "acknowledged_by" TEXT,
    "closed_at" TIMESTAMPTZ(3),

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "monitor_runs" (
    "task_id" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "monitor_runs_pkey" PRIMARY KEY ("task_id")
);

-- CreateTable
CREATE TABLE "overlapped_cases" (
    "case_id" INTEGER NOT NULL,
    "property" TEXT NOT NULL,
    "task_id" INTEGER NOT NULL,
    "class" TEXT NOT NULL,
    "differed" BOOLEAN NOT NULL,
    "last_label_id" INTEGER NOT NULL,

    CONSTRAINT "overlapped_cases_pkey" PRIMARY KEY ("case_id","property")
);

-- CreateTable
CREATE TABLE "disagreements" (
    "task_id" INTEGER NOT NULL,
    "class" TEXT NOT NULL,
    "property" TEXT NOT NULL,
    "overlapped" INTEGER NOT NULL,
    "differed" INTEGER NOT NULL,
    "persistent" BOOLEAN NOT NULL,

    CONSTRAINT "disagreements_pkey" PRIMARY KEY ("task_id","class","property")
);

-- CreateTable
CREATE TABLE "inbox_items" (
    "id" SERIAL NOT NULL,
    "user_id" TEXT NOT NULL,
    "task" TEXT NOT NULL,
    "permission" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "href" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "read_at" TIMESTAMPTZ(3),

    CONSTRAINT "inbox_items_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "webhooks" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "format" TEXT NOT NULL,
    "secret" TEXT NOT NULL,
    "tasks" TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "webhooks_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "webhook_deliveries" (
    "id" SERIAL NOT NULL,
    "webhook_id" INTEGER NOT NULL,
    "message_id" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "outcome" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "next_attempt_at" TIMESTAMPTZ(3),

    CONSTRAINT "webhook_deliveries_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "alerts_task_id_id_idx" ON "alerts"("task_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "alerts_task_id_open_key_key" ON "alerts"("task_id", "open_key");

-- CreateIndex
CREATE INDEX "overlapped_cases_task_id_property_class_last_label_id_idx" ON "overlapped_cases"("task_id", "property", "class", "last_label_id");

-- CreateIndex
CREATE INDEX "inbox_items_user_id_id_idx" ON "inbox_items"("user_id", "id");

-- CreateIndex
CREATE INDEX "webhook_deliveries_webhook_id_id_idx" ON "webhook_deliveries"("webhook_id", "id");

-- AddForeignKey
ALTER TABLE "webhook_deliveries" ADD CONSTRAINT "webhook_deliveries_webhook_id_fkey" FOREIGN KEY ("webhook_id") REFERENCES "webhooks"("id") ON DELETE CASCADE ON UPDATE CASCADE;
