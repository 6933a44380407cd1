-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "VerdictValue" AS ENUM ('pass', 'fail', 'abstained', 'error');

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('reviewer', 'owner', 'governor', 'auditor', 'admin');

-- CreateEnum
CREATE TYPE "KeyKind" AS ENUM ('worker', 'evaluator', 'pipeline', 'import', 'read');

-- CreateEnum
CREATE TYPE "AssignmentState" AS ENUM ('held', 'labelled', 'skipped', 'released');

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
    "drawn" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "task_revisions_pkey" PRIMARY KEY ("task_id")
);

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

-- CreateTable
CREATE TABLE "standings" (
    "evaluator_id" INTEGER NOT NULL,
    "class" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3),
    "stamp" TEXT NOT NULL DEFAULT '',
    "rests_until" TIMESTAMPTZ(3),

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
CREATE TABLE "crowded_subjects" (
    "task_id" INTEGER NOT NULL,
    "subject_digest" TEXT NOT NULL,
    "tallies" JSONB NOT NULL,

    CONSTRAINT "crowded_subjects_pkey" PRIMARY KEY ("task_id","subject_digest")
);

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
    "raters" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "sample_id" INTEGER,
    "handpicked" BOOLEAN NOT NULL DEFAULT false,
    "held_until" TIMESTAMPTZ(3),

    CONSTRAINT "queue_items_pkey" PRIMARY KEY ("case_id","property")
);

-- CreateTable
CREATE TABLE "motions" (
    "id" SERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "proposer_id" TEXT NOT NULL,
    "proposer_name" TEXT NOT NULL,
    "footing" JSONB NOT NULL,
    "quorum" INTEGER NOT NULL,
    "evidence_sha256" TEXT NOT NULL,
    "recheck_sha256" TEXT,
    "cited_labels" INTEGER[],
    "self_approved" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "closed_at" TIMESTAMPTZ(3),
    "closed_because" TEXT,

    CONSTRAINT "motions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "motion_evidence" (
    "sha256" TEXT NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "motion_evidence_pkey" PRIMARY KEY ("sha256")
);

-- CreateTable
CREATE TABLE "votes" (
    "motion_id" INTEGER NOT NULL,
    "user_id" TEXT NOT NULL,
    "decision" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "votes_pkey" PRIMARY KEY ("motion_id","user_id")
);

-- CreateTable
CREATE TABLE "gate_answers" (
    "case_id" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "task_id" INTEGER NOT NULL,
    "decision" TEXT NOT NULL,
    "enforced" BOOLEAN NOT NULL,
    "position" TEXT NOT NULL,
    "reasons" JSONB NOT NULL,
    "verdicts" JSONB NOT NULL,
    "ledger_seq" INTEGER NOT NULL,
    "ledger_hash" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "gate_answers_pkey" PRIMARY KEY ("case_id","number")
);

-- CreateTable
CREATE TABLE "holds" (
    "case_id" INTEGER NOT NULL,
    "task_id" INTEGER NOT NULL,
    "properties" TEXT[],
    "state" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "holds_pkey" PRIMARY KEY ("case_id")
);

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
    "revision" INTEGER NOT NULL DEFAULT 0,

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

-- CreateTable
CREATE TABLE "shared_secret" (
    "id" INTEGER NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "shared_secret_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "retentions" (
    "task_id" INTEGER NOT NULL,
    "days" INTEGER NOT NULL,
    "last_case_id" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "retentions_pkey" PRIMARY KEY ("task_id")
);

-- CreateTable
CREATE TABLE "paa_records" (
    "task_id" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "record_id" TEXT NOT NULL,
    "subject_id" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "body" TEXT,

    CONSTRAINT "paa_records_pkey" PRIMARY KEY ("task_id","kind","record_id")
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
    "rate_limit" INTEGER,
    "last_used_at" TIMESTAMPTZ(3),

    CONSTRAINT "api_keys_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "invitations" (
    "id" TEXT NOT NULL,
    "token_hash" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "roles" "Role"[],
    "tasks" TEXT[],
    "invited_by_id" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "invitations_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "password_links" (
    "token_hash" TEXT NOT NULL,
    "user_id" TEXT,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "password_links_pkey" PRIMARY KEY ("token_hash")
);

-- CreateTable
CREATE TABLE "throttles" (
    "name" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "ends_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "throttles_pkey" PRIMARY KEY ("name")
);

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

-- CreateTable
CREATE TABLE "case_aliases" (
    "task_id" INTEGER NOT NULL,
    "alias" TEXT NOT NULL,
    "case_id" INTEGER NOT NULL,

    CONSTRAINT "case_aliases_pkey" PRIMARY KEY ("alias","task_id")
);

-- CreateTable
CREATE TABLE "waiting_verdicts" (
    "id" BIGSERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "subjects" TEXT[],
    "evaluator" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "score" DOUBLE PRECISION,
    "reason" TEXT,
    "at" TIMESTAMPTZ(3),
    "received_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "waiting_verdicts_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "samples_task_id_property_idx" ON "samples"("task_id", "property");

-- CreateIndex
CREATE INDEX "draws_case_id_idx" ON "draws"("case_id");

-- CreateIndex
CREATE INDEX "draws_sample_id_revision_idx" ON "draws"("sample_id", "revision");

-- CreateIndex
CREATE INDEX "sample_budgets_task_id_idx" ON "sample_budgets"("task_id");

-- CreateIndex
CREATE UNIQUE INDEX "endpoints_name_key" ON "endpoints"("name");

-- CreateIndex
CREATE UNIQUE INDEX "runnables_task_id_key_key" ON "runnables"("task_id", "key");

-- CreateIndex
CREATE INDEX "runs_runnable_id_id_idx" ON "runs"("runnable_id", "id");

-- CreateIndex
CREATE INDEX "cases_task_id_occurred_at_id_idx" ON "cases"("task_id", "occurred_at", "id");

-- CreateIndex
CREATE INDEX "cases_task_id_id_idx" ON "cases"("task_id", "id");

-- CreateIndex
CREATE INDEX "cases_subject_key_idx" ON "cases"("subject_key");

-- CreateIndex
CREATE INDEX "cases_task_id_scenario_worker_idx" ON "cases"("task_id", "scenario", "worker");

-- CreateIndex
CREATE UNIQUE INDEX "cases_external_id_task_id_key" ON "cases"("external_id", "task_id");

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
CREATE INDEX "queue_items_task_id_open_held_until_idx" ON "queue_items"("task_id", "open", "held_until");

-- CreateIndex
CREATE INDEX "motions_task_id_status_idx" ON "motions"("task_id", "status");

-- CreateIndex
CREATE INDEX "gate_answers_task_id_at_idx" ON "gate_answers"("task_id", "at");

-- CreateIndex
CREATE INDEX "holds_task_id_state_expires_at_idx" ON "holds"("task_id", "state", "expires_at");

-- CreateIndex
CREATE UNIQUE INDEX "imports_seq_key" ON "imports"("seq");

-- CreateIndex
CREATE INDEX "imports_task_seq_idx" ON "imports"("task", "seq");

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

-- CreateIndex
CREATE INDEX "paa_records_task_id_subject_id_idx" ON "paa_records"("task_id", "subject_id");

-- CreateIndex
CREATE UNIQUE INDEX "users_email_key" ON "users"("email");

-- CreateIndex
CREATE UNIQUE INDEX "api_keys_hash_key" ON "api_keys"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "invitations_token_hash_key" ON "invitations"("token_hash");

-- CreateIndex
CREATE UNIQUE INDEX "invitations_email_key" ON "invitations"("email");

-- CreateIndex
CREATE INDEX "throttles_ends_at_idx" ON "throttles"("ends_at");

-- CreateIndex
CREATE INDEX "assignments_state_expires_at_idx" ON "assignments"("state", "expires_at");

-- CreateIndex
CREATE INDEX "assignments_user_id_state_labelled_at_idx" ON "assignments"("user_id", "state", "labelled_at");

-- CreateIndex
CREATE INDEX "assignments_user_id_id_idx" ON "assignments"("user_id", "id");

-- CreateIndex
CREATE INDEX "assignments_case_id_idx" ON "assignments"("case_id");

-- CreateIndex
CREATE UNIQUE INDEX "tasks_name_key" ON "tasks"("name");

-- CreateIndex
CREATE UNIQUE INDEX "evaluators_task_id_key_key" ON "evaluators"("task_id", "key");

-- CreateIndex
CREATE INDEX "ledger_entries_task_seq_idx" ON "ledger_entries"("task", "seq");

-- CreateIndex
CREATE INDEX "waiting_verdicts_task_id_id_idx" ON "waiting_verdicts"("task_id", "id");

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
ALTER TABLE "endpoint_spending" ADD CONSTRAINT "endpoint_spending_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "runnables" ADD CONSTRAINT "runnables_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoints"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "runs" ADD CONSTRAINT "runs_runnable_id_fkey" FOREIGN KEY ("runnable_id") REFERENCES "runnables"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "labels" ADD CONSTRAINT "labels_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "label_texts" ADD CONSTRAINT "label_texts_label_id_fkey" FOREIGN KEY ("label_id") REFERENCES "labels"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "label_voids" ADD CONSTRAINT "label_voids_label_id_fkey" FOREIGN KEY ("label_id") REFERENCES "labels"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "motions" ADD CONSTRAINT "motions_task_id_fkey" FOREIGN KEY ("task_id") REFERENCES "tasks"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "votes" ADD CONSTRAINT "votes_motion_id_fkey" FOREIGN KEY ("motion_id") REFERENCES "motions"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "votes" ADD CONSTRAINT "votes_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "webhook_deliveries" ADD CONSTRAINT "webhook_deliveries_webhook_id_fkey" FOREIGN KEY ("webhook_id") REFERENCES "webhooks"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "users" ADD CONSTRAINT "users_invited_by_id_fkey" FOREIGN KEY ("invited_by_id") REFERENCES "users"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "api_keys" ADD CONSTRAINT "api_keys_created_by_id_fkey" FOREIGN KEY ("created_by_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "invitations" ADD CONSTRAINT "invitations_invited_by_id_fkey" FOREIGN KEY ("invited_by_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "password_links" ADD CONSTRAINT "password_links_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "declarations" ADD CONSTRAINT "declarations_task_id_fkey" FOREIGN KEY ("task_id") REFERENCES "tasks"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "evaluators" ADD CONSTRAINT "evaluators_task_id_fkey" FOREIGN KEY ("task_id") REFERENCES "tasks"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "rubrics" ADD CONSTRAINT "rubrics_task_id_fkey" FOREIGN KEY ("task_id") REFERENCES "tasks"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

