import { can } from "@/lib/rules/permissions";
import type { Me } from "@/lib/schemas/people";
import { PERMISSIONS, type Permission } from "@/lib/schemas/roles";
import { operation, personOf } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { toProfile } from "./authenticate";

export const getMe = operation("self", async (context): Promise<Me> => {
  const user = await context.db.orm.user.findUniqueOrThrow({ where: { id: personOf(context).id } });
  const permissions = (Object.keys(PERMISSIONS) as Permission[]).filter((permission) => can(context.actor, permission));
  return { ...toProfile(user), permissions, hasPassword: user.passwordHash !== null };
});

export const renameMe = operation("self", (context, { name }: { name: string }) =>
  context.db.transaction(async (tx) => {
    const { id, email, name: before } = personOf(context);
    await lockLedger(tx);
    if (name !== before) await record(tx, context, null, { type: "person.renamed", person: id, email, name });
    return toProfile(await tx.orm.user.update({ where: { id }, data: { name } }));
  }),
);

export const endMySessions = operation("self", async (context) => {
  await context.db.orm.user.update({ where: { id: personOf(context).id }, data: { sessionVersion: { increment: 1 } } });
});
