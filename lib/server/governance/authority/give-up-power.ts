import { evaluatorName } from "@/lib/common/evaluator-name";
import { conflict } from "@/lib/common/problem";
import { isJudge } from "@/lib/rules/evaluators";
import { restoredBy } from "@/lib/rules/governance/effect";
import { inScope } from "@/lib/rules/governance/wording";
import { positionName } from "@/lib/rules/plain-names";
import { rankOf } from "@/lib/rules/task-state";
import { positionSchema, type Position } from "@/lib/schemas/declaration";
import type { Demoted, NewDemotion, NewFallback } from "@/lib/schemas/motion";
import type { Context } from "@/lib/server/core/access/operation";
import { recordsOf } from "@/lib/server/core/ledger/read-records";
import { governTask } from "@/lib/server/core/ledger/record";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { findScope, readWindow, sinceLastMove } from "@/lib/server/governance/motions/case-window";
import { decideOnEvidence } from "@/lib/server/governance/motions/decide-on-evidence";
import { freeze } from "@/lib/server/governance/motions/gather-evidence";
import { findJudge } from "@/lib/server/governance/motions/gather-succession";
import type { TaskReader } from "@/lib/server/governance/motions/gathered";
import { measureForDecision } from "@/lib/server/governance/motions/judge-facts";
import { openMotion } from "@/lib/server/governance/motions/life-cycle";
import type { Tx } from "@/lib/server/platform/db";

export const stepBelow = (position: Position) => positionSchema.options[rankOf(position) - 1];

/** Moves one scope down a position or, with none named, every scope at the task's highest. */
export const demote = taskOperation("power.surrender", (context, { scope, from, reason }: NewDemotion) => {
  const { positions } = context.task.state;
  const highest = Math.max(...positions.map(({ position }) => rankOf(position)));
  const seen =
    scope == null ? positions.filter((it) => rankOf(it.position) === highest) : [findScope(context.task, scope)];
  return governTask(context, async (tx): Promise<Demoted> => {
    const demotions = [];
    for (const it of seen) {
      const task = (await loadTask(tx, context.task.name))!;
      demotions.push(await demoteScope(tx, context, task, { scope: it.scope, from: from ?? it.position, reason }));
    }
    return { demotions };
  });
});

type Demotion = { scope: string | null; from: Position; reason: string };

async function demoteScope(tx: Tx, context: Context, task: Task, { scope, from, reason }: Demotion) {
  const { position } = findScope(task, scope);
  if (position !== from) {
    throw conflict(
      "position_changed",
      `${task.name} is at ${positionName(position)}${inScope(scope)}, not at ${positionName(from)}. Nothing was changed.`,
    );
  }
  const to = stepBelow(from);
  if (!to)
    throw conflict(
      "already_manual",
      `${task.name} is already manual${inScope(scope)}, and there is no lower position.`,
    );
  const reader = { db: tx, task, now: context.now };
  const { facts: window, ids } = await readWindow(
    reader,
    task.state.declaration.demotion.window,
    sinceLastMove(task, scope),
  );
  const evidence = await freeze(
    reader,
    { facts: { kind: "demotion", scope, from, to, window, escape: null }, cases: ids },
    null,
  );
  return { motion: (await openMotion(tx, context, task, evidence, reason)).id, scope, from, to };
}

/** Makes a blocking judge advisory. Its predecessor returns if it still meets the bar; otherwise people decide. */
export const fallBack = taskOperation("power.surrender", (context, { evaluator, reason }: NewFallback) =>
  decideOnEvidence(
    context,
    (reader) => fallbackEvidence(reader, evaluator),
    async (tx, task, read) => {
      const { evidence, restored } = await read();
      return { motion: (await openMotion(tx, context, task, evidence, reason)).id, restored };
    },
  ),
);

async function fallbackEvidence(reader: TaskReader, evaluator: string) {
  const { task } = reader;
  if (findJudge(task, evaluator).authority !== "blocking" || task.state.status !== "active") {
    throw conflict("not_blocking", `${evaluatorName(evaluator)} has no authority to give up.`);
  }
  const key = task.state.predecessors.find((it) => it.evaluator === evaluator)?.predecessor;
  const earlier = task.evaluators.find((it) => it.key === key && isJudge(it) && it.authority === "advisory");
  const mayReturn = earlier && (await wasEverApproved(reader, earlier.key));
  const measured = mayReturn ? await measureForDecision(reader, earlier) : undefined;
  const facts = { kind: "fallback", evaluator, predecessor: measured?.facts ?? null } as const;
  const evidence = await freeze(reader, { facts, gold: measured && [measured.cited] }, null);
  return { evidence, restored: restoredBy({ ...evidence, facts }) };
}

/** A judge that only a declaration made blocking never had authority to return to. */
async function wasEverApproved({ db, task }: TaskReader, key: string) {
  const grants = await recordsOf(db, task.name, ["authority.granted", "suspension.lifted"]);
  return grants.some(({ event }) => event.evaluator === key);
}
