-- Cases with the same input are one group. The input's digest is kept beside the case, so that erasure changes no count.

ALTER TABLE cases ADD COLUMN group_name TEXT, ADD COLUMN input_digest BYTEA;
ALTER TABLE task_revisions ADD COLUMN varied_inputs BOOLEAN NOT NULL DEFAULT false;

-- JSON text with its keys sorted, as canonicalJson writes it. Anything else is canonical as it was stored.
CREATE FUNCTION sort_keys(doc json) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  RETURN CASE left(doc::text, 1)
    WHEN '{' THEN '{' || coalesce((SELECT string_agg(to_json(e.key)::text || ':' || sort_keys(e.value), ','
      ORDER BY e.key COLLATE "C") FROM json_each(doc) e), '') || '}'
    WHEN '[' THEN '[' || coalesce((SELECT string_agg(sort_keys(e.item), ',' ORDER BY e.place)
      FROM json_array_elements(doc) WITH ORDINALITY e(item, place)), '') || ']'
    ELSE doc::text END;
END $$;

-- PostgreSQL cannot take apart JSON that holds a NUL or a lone surrogate, so such an input keeps its keys' order.
ALTER TABLE cases DISABLE TRIGGER append_only;
UPDATE cases c SET input_digest = substr(sha256(convert_to(
  CASE WHEN left(t.input, 1) IN ('{', '[') AND t.input !~ '\\u(0000|d[89a-f])' THEN sort_keys(t.input::json) ELSE t.input END,
  'UTF8')), 1, 8)
FROM case_texts t WHERE t.case_id = c.id;
ALTER TABLE cases ENABLE TRIGGER append_only;
DROP FUNCTION sort_keys;

UPDATE task_revisions SET varied_inputs = true
WHERE task_id IN (SELECT task_id FROM cases GROUP BY task_id HAVING count(DISTINCT input_digest) > 1);

-- The stored statuses were computed as if every case were independent.
UPDATE task_revisions SET gold = gold + 1, drawn = gold + 1;
