import { forbidden, notFound } from "@/lib/common/problem";
import { rolesWith, type Actor } from "@/lib/rules/permissions";
import type { Permission } from "@/lib/schemas/roles";
import type { Prisma, Tx } from "@/lib/server/platform/db";

/** A task limit as the API gives it. The database keeps "all" as an empty list. */
export const toTaskLimit = (stored: string[]) => (stored.length ? stored : null);

/** Whether every task within a stored limit is within the actor's own. */
export const isWithinReach = ({ tasks: own }: Pick<Actor, "tasks">, stored: string[]) =>
  own === null || (stored.length > 0 && stored.every((task) => own.includes(task)));

/** The limit to store, unless it would give more than the actor has. */
export function grantable(actor: Actor, tasks: string[] | null | undefined): string[] {
  if (isWithinReach(actor, tasks ?? [])) return tasks ?? [];
  throw forbidden(`You are limited to ${actor.tasks?.join(", ")}, and can grant no more than that.`);
}

/** A condition on users: those who hold a permission and reach a task. */
export const usersWithPermission = (permission: Permission, task: string): Prisma.UserWhereInput => ({
  removedAt: null,
  roles: { hasSome: rolesWith(permission) },
  OR: [{ tasks: { isEmpty: true } }, { tasks: { has: task } }],
});

export async function findMember(db: Tx, actor: Actor, id: string) {
  const user = await db.orm.user.findUnique({ where: { id, removedAt: null } });
  if (!user || !isWithinReach(actor, user.tasks)) throw notFound("There is no such person.");
  return user;
}

export type PageRequest = { cursor?: string; limit: number };

/** One page of the rows that an admin may manage. A team's people and keys are few enough to read at once. */
export function pageWithinReach<Row extends { id: string; tasks: string[] }>(
  actor: Actor,
  all: Row[],
  page: PageRequest,
) {
  const reached = all.filter((row) => isWithinReach(actor, row.tasks));
  const start = reached.findIndex((row) => row.id === page.cursor) + 1;
  const rows = reached.slice(start, start + page.limit);
  return { rows, nextCursor: start + page.limit < reached.length ? rows.at(-1)!.id : null };
}
