-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "VerdictValue" AS ENUM ('pass', 'fail', 'abstained', 'error');

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('reviewer', 'owner', 'governor', 'auditor', 'admin');

-- CreateEnum
CREATE TYPE "KeyKind" AS ENUM ('worker', 'evaluator', 'pipeline', 'import', 'read');

-- CreateTable
CREATE TABLE "samples" (
    "id" SERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "property" TEXT NOT NULL,
    "class" TEXT,
    "from" TIMESTAMPTZ(3),
    "to" TIMESTAMPTZ(3),
    "sibling_of" INTEGER,
    "import_id" TEXT,
    "frame" BYTEA NOT NULL,
    "last_case_id" INTEGER NOT NULL,
    "strata" JSONB NOT NULL,
    "rounds" JSONB NOT NULL,
    "rank_key" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "samples_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "draws" (
    "sample_id" INTEGER NOT NULL,
    "case_id" INTEGER NOT NULL,
    "stratum" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "prelabelled" BOOLEAN NOT NULL,
    "revision" INTEGER NOT NULL,

    CONSTRAINT "draws_pkey" PRIMARY KEY ("sample_id","case_id")
);

-- CreateTable
CREATE TABLE "task_revisions" (
    "task_id" INTEGER NOT NULL,
    "gold" INTEGER NOT NULL DEFAULT 0,
    "standings" TEXT NOT NULL DEFAULT '',

    CONSTRAINT "task_revisions_pkey" PRIMARY KEY ("task_id")
);

-- CreateTable
CREATE TABLE "standings" (
    "evaluator_id" INTEGER NOT NULL,
    "class" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3),

    CONSTRAINT "standings_pkey" PRIMARY KEY ("evaluator_id","class")
);

-- CreateTable
CREATE TABLE "drift_alarms" (
    "evaluator_id" INTEGER NOT NULL,
    "order" TEXT NOT NULL,
    "rate" TEXT NOT NULL,
    "raised_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "drift_alarms_pkey" PRIMARY KEY ("evaluator_id","order")
);

-- CreateTable
CREATE TABLE "cases" (
    "id" SERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "external_id" TEXT NOT NULL,
    "class" TEXT,
    "scope" TEXT,
    "worker" TEXT,
    "scenario" TEXT,
    "trial" INTEGER,
    "subject_digest" BYTEA NOT NULL,
    "subject_key" INTEGER NOT NULL,
    "text_digest" BYTEA NOT NULL,
    "occurred_at" TIMESTAMPTZ(3) NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "cases_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "case_texts" (
    "case_id" INTEGER NOT NULL,
    "input" TEXT NOT NULL,
    "output" TEXT NOT NULL,
    "reference" TEXT,
    "metadata" TEXT,
    "intent" TEXT,
    "evidence" TEXT,

    CONSTRAINT "case_texts_pkey" PRIMARY KEY ("case_id")
);

-- CreateTable
CREATE TABLE "verdicts" (
    "case_id" INTEGER NOT NULL,
    "evaluator_id" INTEGER NOT NULL,
    "attempt" INTEGER NOT NULL,
    "declaration_version" INTEGER NOT NULL,
    "verdict" "VerdictValue" NOT NULL,
    "counted" BOOLEAN NOT NULL,
    "score" DOUBLE PRECISION,
    "cost_usd" DOUBLE PRECISION,
    "latency_ms" DOUBLE PRECISION,
    "criteria" JSONB,
    "text_digest" BYTEA,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "verdicts_pkey" PRIMARY KEY ("case_id","evaluator_id","attempt")
);

-- CreateTable
CREATE TABLE "verdict_texts" (
    "case_id" INTEGER NOT NULL,
    "evaluator_id" INTEGER NOT NULL,
    "attempt" INTEGER NOT NULL,
    "reason" TEXT,
    "criteria" TEXT,

    CONSTRAINT "verdict_texts_pkey" PRIMARY KEY ("case_id","evaluator_id","attempt")
);

-- CreateTable
CREATE TABLE "case_days" (
    "task_id" INTEGER NOT NULL,
    "day" DATE NOT NULL,
    "class" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "worker" TEXT NOT NULL,
    "cases" INTEGER NOT NULL,

    CONSTRAINT "case_days_pkey" PRIMARY KEY ("task_id","day","class","scope","worker")
);

-- CreateTable
CREATE TABLE "verdict_days" (
    "evaluator_id" INTEGER NOT NULL,
    "day" DATE NOT NULL,
    "class" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "worker" TEXT NOT NULL,
    "pass" INTEGER NOT NULL,
    "fail" INTEGER NOT NULL,
    "abstained" INTEGER NOT NULL,
    "error" INTEGER NOT NULL,
    "cost_usd" DOUBLE PRECISION NOT NULL,
    "costed" INTEGER NOT NULL,
    "latency_ms" DOUBLE PRECISION NOT NULL,
    "timed" INTEGER NOT NULL,

    CONSTRAINT "verdict_days_pkey" PRIMARY KEY ("evaluator_id","day","class","scope","worker")
);

-- CreateTable
CREATE TABLE "labels" (
    "id" SERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "case_id" INTEGER NOT NULL,
    "property" TEXT NOT NULL,
    "evaluator_id" INTEGER NOT NULL,
    "user_id" TEXT NOT NULL,
    "rater" TEXT NOT NULL,
    "adjudication" BOOLEAN NOT NULL DEFAULT false,
    "verdict" TEXT NOT NULL,
    "score" DOUBLE PRECISION,
    "criteria" JSONB,
    "tags" TEXT[],
    "rubric_version" INTEGER,
    "supersedes_id" INTEGER,
    "import_id" TEXT,
    "sighted" BOOLEAN NOT NULL,
    "text_digest" BYTEA,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "labels_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "label_texts" (
    "label_id" INTEGER NOT NULL,
    "reason" TEXT NOT NULL,

    CONSTRAINT "label_texts_pkey" PRIMARY KEY ("label_id")
);

-- CreateTable
CREATE TABLE "label_voids" (
    "label_id" INTEGER NOT NULL,
    "ledger_seq" INTEGER NOT NULL,

    CONSTRAINT "label_voids_pkey" PRIMARY KEY ("label_id")
);

-- CreateTable
CREATE TABLE "gold" (
    "case_id" INTEGER NOT NULL,
    "property" TEXT NOT NULL,
    "task_id" INTEGER NOT NULL,
    "state" TEXT NOT NULL,
    "labels" INTEGER NOT NULL,
    "differed" BOOLEAN NOT NULL,
    "ground_truth" BOOLEAN NOT NULL,
    "labelled_at" TIMESTAMPTZ(3) NOT NULL,
    "import_id" TEXT,
    "settled_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "gold_pkey" PRIMARY KEY ("case_id","property")
);

-- CreateTable
CREATE TABLE "queue_items" (
    "case_id" INTEGER NOT NULL,
    "property" TEXT NOT NULL,
    "task_id" INTEGER NOT NULL,
    "place" SERIAL NOT NULL,
    "class" TEXT,
    "needed" INTEGER NOT NULL,
    "open" BOOLEAN NOT NULL,
    "sample_id" INTEGER,
    "handpicked" BOOLEAN NOT NULL DEFAULT false,
    "held_until" TIMESTAMPTZ(3),

    CONSTRAINT "queue_items_pkey" PRIMARY KEY ("case_id","property")
);

-- CreateTable
CREATE TABLE "users" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "password_hash" TEXT,
    "roles" "Role"[],
    "tasks" TEXT[],
    "session_version" INTEGER NOT NULL DEFAULT 0,
    "invited_by_id" TEXT,
    "simulated" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "removed_at" TIMESTAMPTZ(3),

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "api_keys" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" "KeyKind" NOT NULL,
    "hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "evaluators" TEXT[],
    "tasks" TEXT[],
    "created_by_id" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "api_keys_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tasks" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "state" JSONB NOT NULL,
    "simulated" BOOLEAN NOT NULL DEFAULT false,
    "hidden" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "tasks_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "declarations" (
    "task_id" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "body" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "declarations_pkey" PRIMARY KEY ("task_id","version")
);

-- CreateTable
CREATE TABLE "evaluators" (
    "id" SERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "config_digest" TEXT,
    "import_id" TEXT,
    "registered_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "evaluators_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "rubrics" (
    "task_id" INTEGER NOT NULL,
    "ref" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "body" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "rubrics_pkey" PRIMARY KEY ("task_id","ref","version")
);

-- CreateTable
CREATE TABLE "rubric_examples" (
    "case_id" INTEGER NOT NULL,
    "property" TEXT NOT NULL,

    CONSTRAINT "rubric_examples_pkey" PRIMARY KEY ("case_id","property")
);

-- CreateTable
CREATE TABLE "ledger_entries" (
    "seq" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "task" TEXT,
    "type" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "prev_hash" TEXT NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "ledger_entries_pkey" PRIMARY KEY ("seq")
);

-- CreateIndex
CREATE INDEX "samples_task_id_property_idx" ON "samples"("task_id", "property");

-- CreateIndex
CREATE INDEX "draws_case_id_idx" ON "draws"("case_id");

-- CreateIndex
CREATE INDEX "cases_task_id_occurred_at_id_idx" ON "cases"("task_id", "occurred_at", "id");

-- CreateIndex
CREATE INDEX "cases_subject_key_idx" ON "cases"("subject_key");

-- CreateIndex
CREATE UNIQUE INDEX "cases_task_id_external_id_key" ON "cases"("task_id", "external_id");

-- CreateIndex
CREATE UNIQUE INDEX "labels_supersedes_id_key" ON "labels"("supersedes_id");

-- CreateIndex
CREATE INDEX "labels_case_id_property_idx" ON "labels"("case_id", "property");

-- CreateIndex
CREATE INDEX "labels_task_id_property_idx" ON "labels"("task_id", "property");

-- CreateIndex
CREATE INDEX "labels_user_id_id_idx" ON "labels"("user_id", "id");

-- CreateIndex
CREATE INDEX "gold_task_id_property_state_idx" ON "gold"("task_id", "property", "state");

-- CreateIndex
CREATE INDEX "queue_items_task_id_open_place_idx" ON "queue_items"("task_id", "open", "place");

-- CreateIndex
CREATE UNIQUE INDEX "users_email_key" ON "users"("email");

-- CreateIndex
CREATE UNIQUE INDEX "api_keys_hash_key" ON "api_keys"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "tasks_name_key" ON "tasks"("name");

-- CreateIndex
CREATE UNIQUE INDEX "evaluators_task_id_key_key" ON "evaluators"("task_id", "key");

-- CreateIndex
CREATE INDEX "ledger_entries_task_seq_idx" ON "ledger_entries"("task", "seq");

-- AddForeignKey
ALTER TABLE "samples" ADD CONSTRAINT "samples_task_id_fkey" FOREIGN KEY ("task_id") REFERENCES "tasks"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "draws" ADD CONSTRAINT "draws_sample_id_fkey" FOREIGN KEY ("sample_id") REFERENCES "samples"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "task_revisions" ADD CONSTRAINT "task_revisions_task_id_fkey" FOREIGN KEY ("task_id") REFERENCES "tasks"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "standings" ADD CONSTRAINT "standings_evaluator_id_fkey" FOREIGN KEY ("evaluator_id") REFERENCES "evaluators"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "drift_alarms" ADD CONSTRAINT "drift_alarms_evaluator_id_fkey" FOREIGN KEY ("evaluator_id") REFERENCES "evaluators"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "labels" ADD CONSTRAINT "labels_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "label_texts" ADD CONSTRAINT "label_texts_label_id_fkey" FOREIGN KEY ("label_id") REFERENCES "labels"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "label_voids" ADD CONSTRAINT "label_voids_label_id_fkey" FOREIGN KEY ("label_id") REFERENCES "labels"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "users" ADD CONSTRAINT "users_invited_by_id_fkey" FOREIGN KEY ("invited_by_id") REFERENCES "users"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "api_keys" ADD CONSTRAINT "api_keys_created_by_id_fkey" FOREIGN KEY ("created_by_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "declarations" ADD CONSTRAINT "declarations_task_id_fkey" FOREIGN KEY ("task_id") REFERENCES "tasks"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "evaluators" ADD CONSTRAINT "evaluators_task_id_fkey" FOREIGN KEY ("task_id") REFERENCES "tasks"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "rubrics" ADD CONSTRAINT "rubrics_task_id_fkey" FOREIGN KEY ("task_id") REFERENCES "tasks"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
