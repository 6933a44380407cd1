import { entry } from "@/lib/common/collections";
import { conflict, forbidden } from "@/lib/common/problem";
import { seededRandom } from "@/lib/common/random";
import { addDays } from "@/lib/common/time";
import { DEMO_TASKS, REPLIES } from "@/lib/rules/demo-tasks";
import { SYSTEM } from "@/lib/rules/permissions";
import type { Role } from "@/lib/schemas/roles";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { toPerson } from "@/lib/server/core/people/authenticate";
import { runMonitors } from "@/lib/server/features/monitors/run-monitors";
import type { Cast, Stage } from "./simulation/stage";
import { beats } from "./stories";

const CAST: Record<keyof Cast, [name: string, role: Role]> = {
  owner: ["Simulated owner", "owner"],
  governor: ["Simulated governor", "governor"],
  firstReviewer: ["Simulated reviewer 1", "reviewer"],
  secondReviewer: ["Simulated reviewer 2", "reviewer"],
};

/** A second click waits for the first, so that it never shows half a history. */
const playing = new WeakMap<Context["db"], Promise<void>>();

/** Plays the demo's history through the real use cases, the first time; after that it only brings it back into view. */
export const showDemo = operation("tasks.edit", async (context) => {
  const { db } = context;
  refuseIfLimited(context);
  const real = await db.orm.task.findFirst({ where: { name: { in: DEMO_TASKS }, simulated: false } });
  if (real) throw conflict("task_exists", `The demo needs the name ${real.name}, which one of your tasks has.`);
  await entry(playing, db, () => playOnce(context).finally(() => playing.delete(db)));
  await db.orm.task.updateMany({ where: { simulated: true }, data: { hidden: false } });
  return { task: REPLIES };
});

/** The demo has decisions, so it can leave every list but cannot be deleted. */
export const hideDemo = operation("tasks.edit", async (context) => {
  refuseIfLimited(context);
  await context.db.orm.task.updateMany({ where: { simulated: true }, data: { hidden: true } });
});

function refuseIfLimited({ actor }: Context) {
  if (actor.tasks) throw forbidden("The demo is the whole console's, and you are limited to some tasks.");
}

/** Null if the cast exists. Their addresses are unique, so of two clicks at once only one plays the history. */
async function hireCast({ db, now }: Context): Promise<Cast | null> {
  const data = Object.entries(CAST).map(([part, [name, role]]) => ({
    email: `simulated-${part.toLowerCase()}@demo.invalid`,
    name,
    roles: [role],
    tasks: DEMO_TASKS,
    simulated: true,
    createdAt: now,
  }));
  const users = await db.orm.user.createManyAndReturn({ data, skipDuplicates: true });
  if (users.length < data.length) return null;
  const people = Object.entries(CAST).map(([part, [name]]) => [part, toPerson(users.find((it) => it.name === name)!)]);
  return Object.fromEntries(people) as Cast;
}

async function playOnce(context: Context) {
  const { db, now } = context;
  const cast = await hireCast(context);
  if (!cast) return;
  const shared = { cast, random: seededRandom("demo"), faults: new Map() satisfies Stage["faults"] };
  for (const { daysAgo, play } of beats.toSorted((a, b) => b.daysAgo - a.daysAgo)) {
    await play({ ...shared, as: (actor) => ({ db, actor, now: addDays(now, -daysAgo) }) });
  }
  for (const task of DEMO_TASKS) await runMonitors({ db, now, actor: SYSTEM }, { task });
  await forgetPastMotions(context);
}

/** Its history was played in a moment. An inbox keeps only what still waits for someone. */
async function forgetPastMotions({ db }: Context) {
  const open = await db.orm.motion.findMany({ where: { status: "open" }, select: { id: true } });
  const href = { startsWith: "/motions/", notIn: open.map(({ id }) => `/motions/${id}`) };
  await db.orm.inboxItem.deleteMany({ where: { task: { in: DEMO_TASKS }, href } });
}
