CREATE TABLE "label_mark_texts" (
    "label_id" INTEGER NOT NULL,
    "marks" TEXT NOT NULL,

    CONSTRAINT "label_mark_texts_pkey" PRIMARY KEY ("label_id")
);

ALTER TABLE "label_mark_texts" ADD CONSTRAINT "label_mark_texts_label_id_fkey" FOREIGN KEY ("label_id") REFERENCES "labels"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

CREATE TRIGGER erase_only BEFORE UPDATE OR TRUNCATE ON label_mark_texts EXECUTE FUNCTION refuse_change();
