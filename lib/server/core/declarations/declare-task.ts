import { canonicalJson } from "@/lib/common/json";
import { conflict, forbidden, quote } from "@/lib/common/problem";
import { refuseIfStale } from "@/lib/common/stale-version";
import { carriedPositions, whyMotionIsNeeded } from "@/lib/rules/declaration-change";
import { reaches } from "@/lib/rules/permissions";
import { storedDeclarationSchema, type Declaration, type Evaluator } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { refuse } from "@/lib/schemas/faults";
import { DEFAULT_POLICY } from "@/lib/schemas/policy";
import type { Declared } from "@/lib/schemas/task";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";

type Declare = { declaration: Declaration; dryRun?: boolean; basedOn?: number };

/** Makes a task, or its next version. A dry run refuses all that a real one would, and says whether the declaration would wait. */
export const declareTask = operation(
  "tasks.edit",
  async (context, { declaration, dryRun, basedOn }: Declare): Promise<Declared> => {
    if (!reaches(context.actor, declaration.task)) {
      throw forbidden(`You are limited to tasks other than ${quote(declaration.task)}.`);
    }
    if (!dryRun) return context.db.transaction((tx) => writeDeclaration(tx, context, declaration, basedOn));
    const task = await loadTask(context.db, declaration.task);
    await isRepeat(context.db, task, declaration, basedOn);
    return answer(declaration, whyMotionIsNeeded(task?.state ?? null, declaration));
  },
);

const answer = ({ task, version }: Declaration, waitsBecause: string | null): Declared => ({
  task,
  version,
  status: waitsBecause ? "pending" : "active",
  waitsBecause,
});

/** Puts a declaration into effect or, if it needs a motion, stores it as offered. */
export async function writeDeclaration(
  tx: Tx,
  context: Context,
  declaration: Declaration,
  basedOn?: number,
): Promise<Declared> {
  await lockLedger(tx);
  const task = await loadTask(tx, declaration.task);
  const state = task?.state ?? null;
  const waitsBecause = whyMotionIsNeeded(state, declaration);
  // A version that was offered while it needed a motion takes effect if it is sent again once it needs none.
  const isFreed = !waitsBecause && declaration.version > (state?.declaration.version ?? 0);
  if ((await isRepeat(tx, task, declaration, basedOn)) && !isFreed) return answer(declaration, waitsBecause);
  const positions = carriedPositions(state, declaration, context.now.toISOString());
  const first = state ? {} : { policy: DEFAULT_POLICY };
  await record(
    tx,
    context,
    declaration.task,
    waitsBecause
      ? { type: "task.offered", declaration, waitsBecause, ...first }
      : { type: "task.declared", declaration, positions, ...first },
  );
  return answer(declaration, waitsBecause);
}

/** True if this very declaration is already in force or waiting. Throws if it contradicts an earlier one. */
async function isRepeat(tx: Tx, task: Task | null | undefined, declaration: Declaration, basedOn?: number) {
  refuseIfStale(`The task ${declaration.task}`, basedOn, task?.state.latestVersion ?? 0);
  if (!task) return false;
  const { latestVersion, declaration: inForce } = task.state;
  const rows = await tx.orm.declaration.findMany({ where: { taskId: task.id }, select: { body: true } });
  const earlier = rows.map(({ body }) => storedDeclarationSchema.parse(body));
  if (declaration.version > latestVersion) {
    refuseChangedIdentities(earlier, declaration);
    return false;
  }
  const text = canonicalJson(declaration);
  if (declaration.version >= inForce.version && earlier.some((it) => canonicalJson(it) === text)) return true;
  throw conflict(
    "version_exists",
    `${task.name} is at version ${latestVersion}, and a version never changes. Send this as version ${latestVersion + 1}.`,
  );
}

/** A key names one evaluator for good, or its old verdicts would calibrate something else. Only authority may move. */
function refuseChangedIdentities(earlier: Declaration[], next: Declaration) {
  const identity = (evaluator: Evaluator) => canonicalJson({ ...evaluator, authority: null });
  const known = new Map(earlier.flatMap((it) => it.evaluators).map((it) => [keyOf(it), identity(it)]));
  const faults = next.evaluators.flatMap((evaluator, index) => {
    if ((known.get(keyOf(evaluator)) ?? identity(evaluator)) === identity(evaluator)) return [];
    const message = `${keyOf(evaluator)} was declared with another target, basis or status. Give it a new version.`;
    return { code: "evaluator.identity_changed", path: `/evaluators/${index}`, message };
  });
  if (faults.length) throw refuse("invalid_declaration", faults);
}
