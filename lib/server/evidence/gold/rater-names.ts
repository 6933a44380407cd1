import type { Tx } from "@/lib/server/platform/db";
import { raterOf } from "./readers";

const COLUMN = "column:";

export const isColumn = (rater: string) => rater.startsWith(COLUMN);

/**
 * Names raters: a person, or the column from which labels were imported. People who share a name get their email
 * addresses too, and a column that has a person's name is marked.
 */
export async function raterNames(db: Tx): Promise<(rater: string) => string> {
  const users = await db.query<{ id: string; name: string; shown: string }[]>`
    SELECT id, name,
      CASE WHEN count(*) OVER (PARTITION BY lower(name)) > 1 THEN name || ' (' || email || ')' ELSE name END AS shown
    FROM users`;
  const people = new Map(users.map(({ id, shown }) => [raterOf(id), shown]));
  const taken = new Set(users.map(({ name }) => name));
  return (rater) => {
    if (!isColumn(rater)) return people.get(rater) ?? rater;
    const column = rater.slice(COLUMN.length);
    return taken.has(column) ? `${column} (imported)` : column;
  };
}
