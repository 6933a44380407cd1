-- The search index. It starts empty, and a job fills it.
CREATE TABLE "search_blocks" (
    "id" SERIAL NOT NULL,
    "task_id" INTEGER NOT NULL,
    "first_case" INTEGER NOT NULL,
    "last_case" INTEGER NOT NULL,
    "layout" BYTEA NOT NULL,
    "bits" BYTEA NOT NULL,

    CONSTRAINT "search_blocks_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "search_blocks_task_id_last_case_idx" ON "search_blocks"("task_id", "last_case");

-- Uncompressed, so that substring() reads only the part that it is asked for.
ALTER TABLE search_blocks ALTER COLUMN bits SET STORAGE EXTERNAL, ALTER COLUMN layout SET STORAGE EXTERNAL;

-- A block tells which words a case may hold, so it goes with the text of any of its cases, however that is deleted.
-- The lock is the other side of lockSearchBlocks: a block that is being stored is either seen here, or is not stored.
CREATE FUNCTION drop_search_blocks() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock_shared(40, task_id) FROM (
    SELECT DISTINCT c.task_id FROM gone, LATERAL (SELECT task_id FROM cases WHERE id = gone.case_id OFFSET 0) c
    ORDER BY 1) affected;
  DELETE FROM search_blocks WHERE id = ANY(ARRAY(
    SELECT DISTINCT b.id FROM gone, LATERAL (SELECT task_id FROM cases WHERE id = gone.case_id OFFSET 0) c,
      LATERAL (SELECT id, first_case FROM search_blocks WHERE task_id = c.task_id AND last_case >= gone.case_id
        ORDER BY last_case LIMIT 1) b
    WHERE b.first_case <= gone.case_id));
  RETURN NULL;
END $$;

CREATE TRIGGER drop_search_blocks AFTER DELETE ON case_texts REFERENCING OLD TABLE AS gone
  FOR EACH STATEMENT EXECUTE FUNCTION drop_search_blocks();
