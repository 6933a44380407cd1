import { groupBy } from "@/lib/common/collections";
import { canonicalJson } from "@/lib/common/json";
import { invalid } from "@/lib/common/problem";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { importSchema, type VerdictColumn } from "@/lib/schemas/import";
import { thresholdSchema } from "@/lib/schemas/method";
import { parseStoredText } from "@/lib/schemas/stored";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";

/** Where an evaluator's scores turn into verdicts. It has `passAt` or `failAt`. */
export type PassLine = Pick<VerdictColumn, "passAt" | "failAt" | "scale">;

/**
 * Each evaluator's lines, by key: a threshold version's own, or else those that imports gave it. An import's
 * line is read from its mapping, so it goes when the import is undone.
 */
export async function findPassLines(db: Tx, task: Task): Promise<Map<string, PassLine[]>> {
  const imports = await db.query<{ mapping: string }[]>`
    SELECT DISTINCT mapping FROM imports WHERE task = ${task.name} AND status = 'done' AND mapping ~ '"(pass|fail)At"'`;
  const columns = imports.flatMap((row) => {
    const { property, verdicts = [] } = parseStoredText(importSchema.shape.mapping, row.mapping)!;
    const scored = verdicts.filter(({ passAt, failAt }) => (passAt ?? failAt) !== undefined);
    return scored.map((column) => ({ ...column, property: column.property ?? property }));
  });
  const lines: Map<string, PassLine[]> = groupBy(columns, keyOf);
  const thresholds = await db.query<{ key: string; method: unknown }[]>`
    SELECT key, method FROM runnables
    WHERE task_id = ${task.id} AND status = 'registered' AND method->>'kind' = 'threshold' ORDER BY id`;
  for (const { key, method } of thresholds) {
    const { of, passAt, failAt } = thresholdSchema.parse(method);
    lines.set(key, [{ passAt, failAt, scale: lines.get(of)?.find(({ scale }) => scale)?.scale }]);
  }
  return lines;
}

/** The verdict of a score that came alone. Throws where that is not certain. */
export function verdictOfScore(evaluator: string, score: number, lines: PassLine[] = []): "pass" | "fail" {
  const [line] = lines;
  if (!line) {
    throw invalid(
      "no_pass_line",
      `${evaluator} has no pass line, so a score alone is no verdict. Send a verdict with it.`,
    );
  }
  if (new Set(lines.map(({ passAt, failAt }) => canonicalJson([passAt ?? null, failAt ?? null]))).size > 1) {
    throw invalid("no_pass_line", `Imports gave ${evaluator} different pass lines. Send a verdict with the score.`);
  }
  const outside = lines.find(({ scale }) => scale && (score < scale[0]! || score > scale[1]!));
  if (outside) {
    const message = `${score} is outside the scale of ${evaluator}, ${outside.scale!.join(" to ")}. If the judge broke, send the verdict "error".`;
    throw invalid("outside_scale", message);
  }
  if (line.passAt !== undefined) return score >= line.passAt ? "pass" : "fail";
  return score >= line.failAt! ? "fail" : "pass";
}
