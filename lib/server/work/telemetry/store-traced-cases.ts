import { Problem } from "@/lib/common/problem";
import type { TracedCase } from "@/lib/importers/otlp/read-case";
import type { Receipt } from "@/lib/importers/otlp/receipt";
import { demand } from "@/lib/server/core/access/operation";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { ClassLimit } from "@/lib/server/evidence/cases/class-limit";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { digestCases, planCases, type PlannedCase } from "@/lib/server/evidence/ingest/plan-cases";
import { writeBatch } from "@/lib/server/evidence/ingest/write-batch";
import type { Tx } from "@/lib/server/platform/db";
import { storeAliases } from "./link-steps";

/** Writes the cases that can be written, and gives every id and alias by which they are now known. */
export async function storeTracedCases(tx: Tx, context: TaskContext, traced: TracedCase[], receipt: Receipt) {
  if (!traced.length) return { names: [], created: 0 };
  const { actor, task, now } = context;
  const ids = traced.map((it) => it.case.id);
  const known = await storedCases(tx, task.id, ids);
  const limit = await new ClassLimit(task).lookUp(
    tx,
    traced.map((it) => it.case),
  );
  const fresh = new Map<TracedCase, PlannedCase>();
  const accepted = receipt.sift(traced, (it) => {
    demand(actor, "cases.write");
    const [planned] = digestCases([it.case], now) as [PlannedCase];
    const earlier = known.get(it.case.id);
    // A span and its details event describe one call, though their times and other attributes differ.
    if (earlier?.subjectDigest === planned.subjectDigest) return it;
    const held = new Map(earlier && [[it.case.id, earlier]]);
    const fault = planCases(task, [it.case], [planned], held, now).faults[0] ?? limit.refusalOf(it.case);
    if (fault) throw new Problem(fault.status, fault.code, fault.message);
    known.set(it.case.id, planned);
    fresh.set(it, planned);
    return it;
  });

  const batch = { cases: [...fresh.keys()].map((it) => it.case), digested: [...fresh.values()] };
  const written = fresh.size ? (await writeBatch(tx, task, batch, now)).known : known;
  const aliases = accepted.flatMap(({ case: { id }, aliases }) =>
    aliases.map((alias) => ({ alias, caseId: (written.get(id) ?? known.get(id)!).id })),
  );
  await storeAliases(tx, task.id, aliases);
  return { names: accepted.flatMap((it) => [it.case.id, ...it.aliases]), created: fresh.size };
}
