import { forbidden, Problem } from "@/lib/common/problem";
import { can, rolesWith, type Actor, type Person } from "@/lib/rules/permissions";
import type { Permission } from "@/lib/schemas/roles";
import type { Db } from "@/lib/server/platform/db";

/** What a use case needs before anyone has signed in. The clock is an argument, so that tests need not wait. */
export type OpenContext = {
  db: Db;
  now: Date;
  /** Aborted when the caller has gone, for a use case that waits. A GET's SQL stops by itself. */
  signal?: AbortSignal;
};
export type Context = OpenContext & { actor: Actor };

/** A use case. It names its permission, and cannot be called without it. */
export type Operation<In, Out> = ((context: Context, input: In) => Promise<Out>) & { permission: Permission };
export type OpenOperation<In, Out> = ((context: OpenContext, input: In) => Promise<Out>) & { permission: null };

export function demand(actor: Actor, permission: Permission) {
  if (can(actor, permission)) return;
  const roles = rolesWith(permission).join(" or ");
  throw forbidden(
    actor.kind === "key" ? `A key of kind ${actor.keyKind} may not do this.` : `This needs the role ${roles}.`,
  );
}

/** The actor of a use case that only a signed-in person can mean anything to. */
export function personOf({ actor }: Context): Person {
  if (actor.kind !== "person") throw new Problem(403, "forbidden", "Only a signed-in person may do this.");
  return actor;
}

export function operation<In, Out>(
  permission: Permission,
  run: (context: Context, input: In) => Promise<Out>,
): Operation<In, Out> {
  const guarded = async (context: Context, input: In) => {
    demand(context.actor, permission);
    return run(context, input);
  };
  return Object.assign(guarded, { permission });
}

/** A use case that needs no sign-in, such as accepting an invitation. */
export function openOperation<In, Out>(run: (context: OpenContext, input: In) => Promise<Out>): OpenOperation<In, Out> {
  return Object.assign((context: OpenContext, input: In) => run(context, input), { permission: null });
}
