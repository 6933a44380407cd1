import { sha256 } from "@/lib/common/digest";
import type { Key, Person } from "@/lib/rules/permissions";
import type { KeyKind, Role } from "@/lib/schemas/roles";
import { PREPARED, type Tx } from "@/lib/server/platform/db";
import { groupReads } from "@/lib/server/platform/db/group-calls";
import { toTaskLimit } from "./reach";

// Both read the database on every request, so that a revoked key, role or person stops working at once.

type UserRow = { id: string; name: string; email: string; roles: Role[]; tasks: string[] };

export const toProfile = ({ id, name, email, roles, tasks }: UserRow) => ({
  id,
  name,
  email,
  roles,
  tasks: toTaskLimit(tasks),
});

export const toPerson = (user: UserRow): Person => ({ kind: "person", ...toProfile(user) });

export async function personOfSession(db: Tx, id: string, sessionVersion: number): Promise<Person | null> {
  const [user] = await db.query<UserRow[]>`
    ${PREPARED} SELECT id, name, email, coalesce(roles::text[], '{}') AS roles, coalesce(tasks, '{}') AS tasks FROM users
    WHERE id = ${id} AND session_version = ${sessionVersion} AND removed_at IS NULL`;
  return user ? toPerson(user) : null;
}

type Limit = { rateLimit: number | null };
type KeyRow = Limit & Pick<Key, "id" | "name" | "evaluators" | "createdById"> & { keyKind: KeyKind; tasks: string[] };

/** An import key acts on behalf of its maker, so it works only while that person is an owner. */
export const keyOfSecret = groupReads(async (db, secret): Promise<(Key & Limit) | null> => {
  const [key] = await db.query<KeyRow[]>`
    ${PREPARED} SELECT k.id, k.name, k.kind::text AS "keyKind", k.evaluators, k.tasks, k.created_by_id AS "createdById",
      k.rate_limit AS "rateLimit"
    FROM api_keys k JOIN users maker ON maker.id = k.created_by_id
    WHERE k.hash = ${sha256(secret)} AND k.revoked_at IS NULL
      AND (k.kind <> 'import' OR (maker.removed_at IS NULL AND 'owner' = ANY(maker.roles)
        AND (cardinality(maker.tasks) = 0 OR (cardinality(k.tasks) > 0 AND k.tasks <@ maker.tasks))))`;
  return key ? { ...key, kind: "key", evaluators: key.evaluators ?? [], tasks: toTaskLimit(key.tasks ?? []) } : null;
});
