-- Notes and tags on any case, and the tags of labels after a rename, a merge or a removal.

CREATE TABLE note_texts (
  id SERIAL NOT NULL,
  case_id INTEGER NOT NULL,
  property TEXT NOT NULL,
  task_id INTEGER NOT NULL,
  user_id TEXT NOT NULL,
  note TEXT NOT NULL,
  created_at TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT note_texts_pkey PRIMARY KEY (id)
);
CREATE INDEX note_texts_case_id_idx ON note_texts (case_id);
CREATE INDEX note_texts_task_id_idx ON note_texts (task_id);
CREATE TRIGGER erase_only BEFORE UPDATE OR TRUNCATE ON note_texts EXECUTE FUNCTION refuse_change();

CREATE TABLE case_tags (
  case_id INTEGER NOT NULL,
  property TEXT NOT NULL,
  tag TEXT NOT NULL,
  task_id INTEGER NOT NULL,
  CONSTRAINT case_tags_pkey PRIMARY KEY (case_id, property, tag)
);
CREATE INDEX case_tags_task_id_property_idx ON case_tags (task_id, property);

CREATE TABLE label_tag_edits (
  label_id INTEGER NOT NULL,
  tags TEXT[],
  CONSTRAINT label_tag_edits_pkey PRIMARY KEY (label_id)
);

-- A case's tags as they are shown and counted. A tag that several people gave has a row for each.
CREATE VIEW working_tags AS
SELECT l.task_id, l.case_id, l.property, t.tag
FROM working_labels l,
  unnest(coalesce((SELECT e.tags FROM label_tag_edits e WHERE e.label_id = l.id), l.tags)) AS t(tag)
WHERE l.tags <> '{}'
UNION ALL
SELECT task_id, case_id, property, tag FROM case_tags;
