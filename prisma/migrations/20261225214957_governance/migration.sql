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

-- CreateIndex
CREATE INDEX "motions_task_id_status_idx" ON "motions"("task_id", "status");

-- CreateIndex
CREATE INDEX "gate_answers_task_id_at_idx" ON "gate_answers"("task_id", "at");

-- CreateIndex
CREATE INDEX "holds_task_id_state_expires_at_idx" ON "holds"("task_id", "state", "expires_at");

-- AddForeignKey
ALTER TABLE "motions" ADD CONSTRAINT "motions_task_id_fkey" FOREIGN KEY ("task_id") REFERENCES "tasks"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "votes" ADD CONSTRAINT "votes_motion_id_fkey" FOREIGN KEY ("motion_id") REFERENCES "motions"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "votes" ADD CONSTRAINT "votes_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON motion_evidence EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON votes EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON gate_answers EXECUTE FUNCTION refuse_change();
