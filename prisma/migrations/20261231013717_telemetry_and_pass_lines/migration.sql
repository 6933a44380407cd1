CREATE TABLE "waiting_fragments" (
    "id" BIGSERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "span" TEXT NOT NULL,
    "has_span" BOOLEAN NOT NULL,
    "content" TEXT NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "waiting_fragments_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "waiting_fragments_task_id_span_idx" ON "waiting_fragments"("task_id", "span");

CREATE TABLE "span_links" (
    "task_id" INTEGER NOT NULL,
    "parent" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "span_links_pkey" PRIMARY KEY ("parent","task_id","name")
);

CREATE TABLE "telemetry_counts" (
    "task_id" INTEGER NOT NULL,
    "day" DATE NOT NULL,
    "kind" TEXT NOT NULL,
    "cause" TEXT NOT NULL,
    "count" BIGINT NOT NULL,
    "last_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "telemetry_counts_pkey" PRIMARY KEY ("task_id","day","kind","cause")
);

CREATE TABLE "pass_lines" (
    "task_id" INTEGER NOT NULL,
    "evaluator_id" INTEGER NOT NULL,
    "pass_at" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "pass_lines_pkey" PRIMARY KEY ("evaluator_id")
);
