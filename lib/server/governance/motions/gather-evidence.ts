import { canonicalJson } from "@/lib/common/json";
import { invalid } from "@/lib/common/problem";
import { checksOf } from "@/lib/rules/governance/eligibility";
import { RULES_VERSION } from "@/lib/rules/ledger/versions";
import { storedDeclarationSchema } from "@/lib/schemas/declaration";
import type { MotionEvidence, Facts, Proposal } from "@/lib/schemas/motion-evidence";
import { newRubricSchema } from "@/lib/schemas/rubric";
import type { VoidTarget } from "@/lib/schemas/void";
import { governorsOf } from "@/lib/server/core/people/voters";
import { labelSources } from "@/lib/server/evidence/gold/label-sources";
import { labelsToVoid } from "@/lib/server/evidence/gold/void-labels";
import { findExamples } from "@/lib/server/evidence/rubrics/rubric-examples";
import { unnest } from "@/lib/server/platform/db/unnest";
import { decisionsCiting } from "./citations";
import { earlierMendings, gatherMending } from "./gather-mending";
import { gatherSuccession } from "./gather-succession";
import { gatherSuite } from "./gather-suite";
import { gatherPromotion, gatherSwap } from "./gather-worker";
import type { Gathered, TaskReader } from "./gathered";
import { countChallenges, countRulings } from "./gold-influences";
import { policyChanges } from "./rule-changes";

/** The evidence for a proposal as of now, with its checks. */
export const gatherEvidence = async (reader: TaskReader, proposal: Proposal) =>
  freeze(reader, await gather(reader, proposal), proposal);

export const groundsOf = ({ task, now }: TaskReader, facts: Facts) => ({
  task: task.name,
  at: now.toISOString(),
  basis: task.state,
  facts,
});

export async function gather(reader: TaskReader, proposal: Proposal): Promise<Gathered> {
  const { db, task } = reader;
  switch (proposal.kind) {
    case "succession":
      return gatherSuccession(reader, proposal.candidate, "succession");
    case "lift":
      return gatherSuccession(reader, proposal.evaluator, "lift");
    case "autonomy":
      return gatherPromotion(reader, proposal.to, proposal.scope);
    case "worker":
      return gatherSwap(reader, proposal.worker, proposal.scope);
    case "declaration": {
      const version = proposal.version ?? task.state.latestVersion;
      const row = await db.orm.declaration.findUnique({ where: { taskId_version: { taskId: task.id, version } } });
      if (!row)
        throw invalid("unknown_version", `${task.name} has no version ${version}. Send it to POST /tasks first.`);
      return { facts: { kind: "declaration", declaration: storedDeclarationSchema.parse(row.body) } };
    }
    case "policy":
      return {
        facts: { kind: "policy", change: proposal.policy, governors: (await governorsOf(db, task.name)).length },
      };
    case "rubric": {
      const { rubric } = proposal;
      await findExamples(db, task, rubric);
      const inForce = task.state.rubrics.find(({ ref }) => ref === rubric.ref);
      const row = inForce && (await db.orm.rubric.findFirst({ where: { taskId: task.id, ...inForce } }));
      return { facts: { kind: "rubric", rubric, current: row ? newRubricSchema.parse(row.body) : null } };
    }
    case "suite":
      return gatherSuite(reader, proposal);
    case "mend":
      return gatherMending(reader, proposal.act);
    case "void":
      return gatherVoid(reader, proposal.labels);
  }
}

async function gatherVoid({ db, task }: TaskReader, target: VoidTarget): Promise<Gathered> {
  const ids = (await labelsToVoid(db, task, target)).map(({ id }) => id);
  const found = (await labelSources(db, task)).find((it) => canonicalJson(it.target) === canonicalJson(target));
  const source = found?.name ?? `this ${target.kind}`;
  return {
    facts: { kind: "void", target, source, labels: ids.length, decisions: await decisionsCiting(db, task.id, ids) },
  };
}

/** Adds the checks, the ids behind the facts, and what could have bent them. */
export async function freeze(
  reader: TaskReader,
  gathered: Gathered,
  proposal: Proposal | null,
): Promise<MotionEvidence> {
  const { facts, gold = [], cases, versionsTried = null, suiteChanges } = gathered;
  const pairs = gold.flatMap(({ property, cases: own }) => own.map(({ caseId }) => ({ caseId, property })));
  const wanted = unnest(pairs, { case_id: ["int", (it) => it.caseId], property: ["text", (it) => it.property] });
  const [{ ids, imported, sighted }] = await reader.db.query<[{ ids: number[]; imported: number; sighted: number }]>`
    SELECT coalesce(json_agg(l.id ORDER BY l.id), '[]') AS ids, count(l.import_id)::int AS imported,
      count(*) FILTER (WHERE l.sighted AND l.import_id IS NULL)::int AS sighted
    FROM (SELECT DISTINCT * FROM ${wanted}) w,
      LATERAL (SELECT * FROM live_labels WHERE case_id = w.case_id AND property = w.property OFFSET 0) l`;
  const grounds = groundsOf(reader, facts);
  return {
    rules: RULES_VERSION,
    ...grounds,
    proposal,
    checks: checksOf(grounds),
    influences: {
      labels: ids.length,
      imported,
      sighted,
      rulings: await countRulings(reader, ids),
      challenges: await countChallenges(reader, gathered),
      versionsTried,
      mendings: await earlierMendings(reader),
      policyChanges: await policyChanges(reader),
      suiteChanges,
    },
    cited: {
      labels: ids,
      cases: cases ?? [...new Set(gold.flatMap((it) => it.cases.map(({ externalId }) => externalId)))],
    },
  };
}
