ALTER TABLE "assignments" ADD COLUMN "last_answer" TEXT, ADD COLUMN "rubrics" JSONB NOT NULL DEFAULT '[]';

-- A browser may still hold an answer that these have overtaken.
UPDATE assignments SET last_answer = 'unnamed' WHERE state = 'labelled';
