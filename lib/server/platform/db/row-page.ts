import { notFound, quote } from "@/lib/common/problem";
import { rowIdSchema } from "@/lib/schemas/common";
import type { RowPage } from "@/lib/schemas/notification";

/** One page of a table's rows, newest first. `find` adds its own conditions to the ones that it is given. */
export async function newestRows<Row extends { id: number }>(
  { cursor, limit }: RowPage,
  find: (id: { lt?: number }, order: { orderBy: { id: "desc" }; take: number }) => Promise<Row[]>,
) {
  const rows = await find({ lt: cursor }, { orderBy: { id: "desc" }, take: limit + 1 });
  return { rows: rows.slice(0, limit), nextCursor: rows.length > limit ? String(rows[limit - 1]!.id) : null };
}

/** The row that a path names. What is not a row's number is not found either. */
export async function findRow<Row>(what: string, id: string, find: (id: number) => Promise<Row | null>): Promise<Row> {
  const parsed = rowIdSchema.safeParse(id);
  const row = parsed.success ? await find(parsed.data) : null;
  if (!row) throw notFound(`There is no ${what} ${quote(id)}.`);
  return row;
}
