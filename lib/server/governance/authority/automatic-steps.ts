import { isPastHitl } from "@/lib/rules/declaration-change";
import { describeEscape } from "@/lib/rules/governance/demotion";
import { landsByItself } from "@/lib/rules/governance/effect";
import { checksOf, isEligible } from "@/lib/rules/governance/eligibility";
import type { MotionEvidence } from "@/lib/schemas/motion-evidence";
import { governTask } from "@/lib/server/core/ledger/record";
import { findTask } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { decideOnEvidence } from "@/lib/server/governance/motions/decide-on-evidence";
import { freeze, gather, groundsOf } from "@/lib/server/governance/motions/gather-evidence";
import type { TaskReader } from "@/lib/server/governance/motions/gathered";
import { closeStale, openMotion, staleMotions } from "@/lib/server/governance/motions/life-cycle";
import { findEscape } from "./escapes";
import { stepBelow } from "./give-up-power";

type Due = { evidence: MotionEvidence; reason: string } | null;

/** Carries out what is due in each scope. Most runs find nothing, and take no lock. */
async function inEachScope(given: TaskContext, find: (reader: TaskReader, scope: string | null) => Promise<Due>) {
  let context = given;
  for (const { scope } of given.task.state.positions) {
    if (!(await find(context, scope))) continue;
    await decideOnEvidence(
      context,
      (reader) => find(reader, scope),
      async (tx, task, read) => {
        const due = await read();
        if (due) await openMotion(tx, given, task, due.evidence, due.reason);
      },
    );
    context = { ...given, task: await findTask(given, given.task.name) };
  }
}

export const demoteOnEscapes = (context: TaskContext) =>
  inEachScope(context, async (reader, scope) => {
    const { positions, policy } = reader.task.state;
    const at = positions.find((it) => it.scope === scope && isPastHitl(it.position));
    const found = at && (await findEscape(reader, at));
    if (!found) return null;
    const { escape, window, ...cited } = found;
    const facts = { kind: "demotion", scope, from: at.position, to: stepBelow(at.position)!, window, escape } as const;
    return { evidence: await freeze(reader, { facts, ...cited }, null), reason: describeEscape(escape, policy) };
  });

export const promoteWhenDue = (context: TaskContext) =>
  inEachScope(context, async (reader, scope) => {
    const { positions, declaration } = reader.task.state;
    const { from, to, execution } = declaration.promotion;
    if (execution !== "automatic" || !positions.some((it) => it.scope === scope && it.position === from)) return null;
    const proposal = { kind: "autonomy", to, scope } as const;
    const gathered = await gather(reader, proposal);
    const grounds = groundsOf(reader, gathered.facts);
    if (!landsByItself(grounds) || !isEligible(checksOf(grounds))) return null;
    const reason = "The declaration promotes automatically, and every check is met.";
    return { evidence: await freeze(reader, gathered, proposal), reason };
  });

export async function closeStaleMotions(context: TaskContext) {
  if ((await staleMotions(context.db, context.task)).length)
    await governTask(context, (tx, task) => closeStale(tx, context, task));
}
