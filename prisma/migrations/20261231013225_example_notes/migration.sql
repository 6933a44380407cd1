-- An example's note quotes its case, so it moves to where it can be erased. The rubric keeps its digest.

CREATE TABLE "example_note_texts" (
    "case_id" INTEGER NOT NULL,
    "digest" TEXT NOT NULL,
    "note" TEXT NOT NULL,

    CONSTRAINT "example_note_texts_pkey" PRIMARY KEY ("case_id","digest")
);

CREATE TRIGGER erase_only BEFORE UPDATE OR TRUNCATE ON example_note_texts EXECUTE FUNCTION refuse_change();

INSERT INTO example_note_texts (case_id, digest, note)
SELECT DISTINCT c.id, 'sha256:' || encode(sha256(convert_to(e ->> 'note', 'UTF8')), 'hex'), e ->> 'note'
FROM rubrics r CROSS JOIN jsonb_array_elements(r.body -> 'examples') e
JOIN cases c ON c.task_id = r.task_id AND c.external_id = e ->> 'case'
WHERE e ->> 'note' IS NOT NULL AND EXISTS (SELECT FROM case_texts WHERE case_id = c.id);

ALTER TABLE rubrics DISABLE TRIGGER USER;

UPDATE rubrics SET body = jsonb_set(body, '{examples}', (
  SELECT jsonb_agg(CASE WHEN e ->> 'note' IS NULL THEN e ELSE
    e || jsonb_build_object('note', 'sha256:' || encode(sha256(convert_to(e ->> 'note', 'UTF8')), 'hex')) END ORDER BY place)
  FROM jsonb_array_elements(body -> 'examples') WITH ORDINALITY AS examples(e, place)))
WHERE jsonb_path_exists(body, '$.examples[*].note');

ALTER TABLE rubrics ENABLE TRIGGER USER;
