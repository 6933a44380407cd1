import { formatCount } from "@/lib/common/format";
import { LIMITS } from "@/lib/common/limits";
import { quote } from "@/lib/common/problem";
import { shownClass } from "@/lib/rules/mending";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { PREPARED, Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

type Classed = { class?: string | null };

/** A task's first classes by name, up to the limit, as an array. It takes one step in an index for each. */
const classNames = (taskId: number) => Prisma.sql`ARRAY(
  WITH RECURSIVE named(class) AS (
    SELECT min(class) FROM case_days WHERE task_id = ${taskId} AND class > ''
    UNION ALL
    SELECT (SELECT min(class) FROM case_days WHERE task_id = ${taskId} AND class > named.class)
    FROM named WHERE class IS NOT NULL)
  SELECT class FROM named WHERE class IS NOT NULL LIMIT ${LIMITS.classesPerTask})`;

/**
 * Keeps a task within its limit of classes as cases are added. A class that the task already has is always accepted,
 * even if the task was stored with more than the limit.
 */
export class ClassLimit {
  private readonly accepted = new Set<string>();
  private room?: number;

  constructor(private readonly task: Task) {}

  /** Call it with the cases before asking `refusalOf` about them. */
  async lookUp(db: Tx, cases: Classed[]): Promise<this> {
    const names = [...new Set(cases.flatMap((it) => this.unseenClass(it) ?? []))];
    if (!names.length) return this;
    const stored = await db.query<{ name: string }[]>`
      ${PREPARED} SELECT name FROM unnest(${arrayOf(names, "text")}) AS name
      WHERE EXISTS (SELECT FROM case_days WHERE task_id = ${this.task.id} AND class = name OFFSET 0)`;
    for (const { name } of stored) this.accepted.add(name);
    if (stored.length < names.length && this.room === undefined) {
      const [{ count }] = await db.query<[{ count: number }]>`SELECT cardinality(${classNames(this.task.id)}) AS count`;
      this.room = LIMITS.classesPerTask - count;
    }
    return this;
  }

  /** Why this case cannot be added. If it can, its class is counted. */
  refusalOf(it: Classed) {
    const name = this.unseenClass(it);
    if (name === null) return undefined;
    if (this.room) {
      this.room--;
      this.accepted.add(name);
      return undefined;
    }
    const message =
      `A task may have ${formatCount(LIMITS.classesPerTask)} classes, and ${quote(name)} would be one more. ` +
      "A class is a kind of case, such as billing. Ids and free text belong in the metadata.";
    return { status: 422, code: "too_many_classes", message } as const;
  }

  private unseenClass(it: Classed) {
    const name = shownClass(this.task.state, it.class ?? null);
    return name === null || this.accepted.has(name) ? null : name;
  }
}
