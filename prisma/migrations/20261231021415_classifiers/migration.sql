CREATE TABLE "trainings" (
    "runnable_id" INTEGER NOT NULL,
    "status" TEXT NOT NULL,
    "round" INTEGER NOT NULL DEFAULT 1,
    "progress" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "problem" TEXT,
    "report" JSONB,

    CONSTRAINT "trainings_pkey" PRIMARY KEY ("runnable_id")
);

ALTER TABLE "trainings" ADD CONSTRAINT "trainings_runnable_id_fkey" FOREIGN KEY ("runnable_id") REFERENCES "runnables"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

CREATE TABLE "classifier_models" (
    "runnable_id" INTEGER NOT NULL,
    "file" TEXT NOT NULL,

    CONSTRAINT "classifier_models_pkey" PRIMARY KEY ("runnable_id")
);

CREATE TABLE "training_scores" (
    "runnable_id" INTEGER NOT NULL,
    "case_id" INTEGER NOT NULL,
    "score" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "training_scores_pkey" PRIMARY KEY ("runnable_id","case_id")
);

CREATE INDEX "training_scores_case_id_idx" ON "training_scores"("case_id");

CREATE TABLE "cascade_steps" (
    "runnable_id" INTEGER NOT NULL,
    "case_id" INTEGER NOT NULL,
    "passed_on" BOOLEAN NOT NULL,
    "waits_for" INTEGER,

    CONSTRAINT "cascade_steps_pkey" PRIMARY KEY ("runnable_id","case_id")
);

CREATE INDEX "cascade_steps_case_id_idx" ON "cascade_steps"("case_id");

CREATE INDEX "cascade_steps_waits_for_case_id_idx" ON "cascade_steps"("waits_for", "case_id");
