import { groupBy } from "@/lib/common/collections";
import { isEligible } from "@/lib/rules/governance/eligibility";
import { autonomyEvents, decisionArtifact, MOST_INCLUDED, type Move } from "@/lib/rules/paa/decisions";
import { asFile, evidenceRecord } from "@/lib/rules/paa/records";
import { recordsOf } from "@/lib/server/core/ledger/read-records";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { loadEvidence } from "@/lib/server/governance/motions/life-cycle";
import type { JudgementReader } from "./read-judgements";

/** Each motion on a task's position, as PAA's artifact and events, with the records of the labels that it cited. */
export async function* readDecisions({ db, task }: TaskContext, reader: JudgementReader) {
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
    const labels = await reader.labelsById(cited.labels.slice(-MOST_INCLUDED));
    const evidence = labels.flatMap((label) => evidenceRecord(label) ?? []).map(asFile);
    const artifact = asFile(
      decisionArtifact(
        move,
        evidence.map(({ reference }) => reference),
      ),
    );
    yield { motion: id, artifact, evidence, events: autonomyEvents(move, own, artifact.reference) };
  }
}
