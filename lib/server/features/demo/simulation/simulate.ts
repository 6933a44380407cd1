import { advisoryEvaluator, starterDeclaration } from "@/lib/rules/declarations";
import type { Evaluator } from "@/lib/schemas/declaration";
import type { InlineVerdict } from "@/lib/schemas/ingest";
import { drawSampleSchema } from "@/lib/schemas/sample";
import { writeDeclaration } from "@/lib/server/core/declarations/declare-task";
import { drawSample } from "@/lib/server/evidence/samples/draw-sample";
import type { Stage } from "./stage";

/**
 * The task is marked in the transaction that makes it, so that it is never seen unmarked. It stays hidden while its
 * history is played, since a scheduled monitor would judge that past by the present and suspend its judges as stale.
 */
export function declareSimulated(
  { as, cast }: Stage,
  name: string,
  property: string,
  description: string,
  keys: string[],
) {
  const context = as(cast.owner);
  const evaluators = keys.map((key) => {
    const [own, technique, version] = key.split(":") as [string, Evaluator["technique"], string];
    return advisoryEvaluator({ property: own, technique, version });
  });
  return context.db.transaction(async (tx) => {
    await writeDeclaration(tx, context, { ...starterDeclaration(name, property, evaluators), description });
    await tx.orm.task.update({ where: { name }, data: { simulated: true, hidden: true } });
  });
}

export const drawSimulated = ({ as, cast }: Stage, task: string, request: unknown) =>
  drawSample(as(cast.owner), { task, ...drawSampleSchema.parse(request) });

export type Skill = { tpr: number; tnr: number; abstains?: number; costUsd: number; latencyMs: number };

/** What a judge of known skill says of a case whose fault, if it has one, is known. */
export function simulateVerdict(
  random: () => number,
  evaluator: string,
  skill: Skill,
  fault?: { why: string },
): InlineVerdict {
  const spent = { evaluator, costUsd: skill.costUsd, latencyMs: Math.round(skill.latencyMs * (0.6 + 0.8 * random())) };
  if (random() < 0.003) return { ...spent, verdict: "error", reason: "The model timed out." };
  if (random() < (skill.abstains ?? 0.01)) {
    return { ...spent, verdict: "insufficient-evidence", reason: "The account's history is needed to decide." };
  }
  const right = random() < (fault ? skill.tpr : skill.tnr);
  const fails = right === Boolean(fault);
  // A judge is less sure when it is wrong.
  const certainty = 0.01 + 0.48 * random() ** (right ? 0.4 : 2);
  const score = Number((0.5 + (fails ? -certainty : certainty)).toFixed(2));
  const reason = fails ? (fault?.why ?? "It may go beyond the policy.") : "It is accurate and follows the policy.";
  return { ...spent, verdict: fails ? "fail" : "pass", score, reason };
}
