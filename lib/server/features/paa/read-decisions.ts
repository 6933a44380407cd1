import { groupBy } from "@/lib/common/collections";
import { isEligible } from "@/lib/rules/governance/eligibility";
import { autonomyEvents, decisionArtifact, MOST_INCLUDED, type Move } from "@/lib/rules/paa/decisions";
import { asFile, evidenceRecord } from "@/lib/rules/paa/records";
import { recordsOf } from "@/lib/server/core/ledger/read-records";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { loadEvidence } from "@/lib/server/governance/motions/life-cycle";
import type { JudgementReader } from "./read-judgements";

/**
 * Each motion on a task's position, as PAA's artifact and events, with the records of the labels that it cited.
 * An artifact is the same for every caller: it names a withheld label's record by hash, and `evidence` leaves that out.
 */
export async function* readDecisions(context: TaskContext, reader: JudgementReader) {
  const { db, task } = context;
  const { held } = await visibilityOf(context);
  const motions = await db.orm.motion.findMany({
    where: { taskId: task.id, kind: { in: ["autonomy", "demotion"] } },
    select: { id: true, evidenceSha256: true },
    orderBy: { id: "asc" },
  });
  const records = await recordsOf(db, task.name, ["motion.proposed", "motion.closed", "position.changed"]);
  const entriesOf = groupBy(records, ({ event }) => event.motion);

  for (const { id, evidenceSha256 } of motions) {
    const { at, basis, facts, checks, cited } = await loadEvidence(db, evidenceSha256);
    if (facts.kind !== "autonomy" && facts.kind !== "demotion") continue;
    const own = entriesOf.get(id) ?? [];
    const [followed] = own.flatMap(({ event }) => (event.type === "position.changed" ? event.version : []));
    const move: Move = {
      motion: id,
      kind: facts.kind === "autonomy" ? "promotion" : "demotion",
      declaration: reader.declarations.get(followed ?? basis.declaration.version)!,
      policyVersion: basis.policyVersion,
      scope: facts.scope,
      from: facts.from,
      to: facts.to,
      eligible: isEligible(checks),
      at,
      observed: facts.window,
      evidenceSha256,
      cited: cited.labels.length,
    };
    const included = cited.labels.slice(-MOST_INCLUDED);
    const withheld = await reader.withheld(included, held);
    const files = (await reader.labelsById(included)).flatMap((label) => {
      const record = evidenceRecord(label);
      return record ? { ...asFile(record), name: label.name } : [];
    });
    const evidence = files.filter(({ name }) => !withheld.has(name));
    const artifact = asFile(
      decisionArtifact(
        move,
        files.map(({ reference }) => reference),
      ),
    );
    yield { motion: id, artifact, evidence, events: autonomyEvents(move, own, artifact.reference) };
  }
}
