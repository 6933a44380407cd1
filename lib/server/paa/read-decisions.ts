import { groupBy } from "@/lib/collections";
import { autonomyEvents, decisionArtifact, MOST_INCLUDED, type Move } from "@/lib/rules/paa/decisions";
import { asFile, evidenceRecord } from "@/lib/rules/paa/records";
import type { LedgerRecord } from "@/lib/schemas/ledger";
import type { TaskContext } from "../operation";
import type { JudgementReader } from "./read-judgements";

type Evidence = {
  at: string;
  basis: Pick<Move, "declaration" | "policyVersion">;
  facts: Pick<Move, "scope" | "from" | "to"> & { kind: string; window: Move["observed"] };
  checks: { ok: boolean }[];
  cited: { labels: number[] };
};

/** Each motion on a task's position, as PAA's artifact and events, with the records of the labels that it cited. */
export async function* readDecisions({ db, task }: TaskContext, reader: JudgementReader) {
  const motions = await db.motion.findMany({
    where: { taskId: task.id, kind: { in: ["autonomy", "demotion"] } },
    select: { id: true, evidenceSha256: true },
    orderBy: { id: "asc" },
  });
  const entries = await db.ledgerEntry.findMany({
    where: { task: task.name, type: { in: ["motion.proposed", "motion.closed", "position.changed"] } },
    orderBy: { seq: "asc" },
  });
  const records = entries.map(({ body }) => JSON.parse(body) as LedgerRecord);
  const entriesOf = groupBy(records, ({ event }) => "motion" in event && event.motion);

  for (const { id, evidenceSha256 } of motions) {
    const { body } = await db.motionEvidence.findUniqueOrThrow({ where: { sha256: evidenceSha256 } });
    const { at, basis, facts, checks, cited } = JSON.parse(body) as Evidence;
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
      eligible: checks.every(({ ok }) => ok),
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
