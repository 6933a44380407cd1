import { aboutFile } from "@/lib/importers/each-file";
import type { Entry, Judge } from "@/lib/importers/map-row";
import { Findings, MOST_PROBLEMS, readEntries } from "@/lib/importers/read-entries";
import type { Source } from "@/lib/importers/row";
import { advisoryEvaluator, starterDeclaration } from "@/lib/rules/declarations";
import { applyEntry } from "@/lib/rules/task-state";
import { keyOf } from "@/lib/schemas/evaluator-key";
import type { Mapping } from "@/lib/schemas/import";
import { DEFAULT_POLICY } from "@/lib/schemas/policy";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { ClassLimit } from "@/lib/server/evidence/cases/class-limit";
import type { Db } from "@/lib/server/platform/db";
import { checkEntries, toBatch } from "./check-entries";
import { joinByText } from "./join-by-text";

/** A declaration may list this many evaluators, and this many scopes. */
const MAX_DECLARED = 500;
/** A file of at most this many chunks is kept in memory, so that storing it needs no second read. */
const KEPT_CHUNKS = 8;

/** What the task must declare before the file can be stored. */
export type Needs = { judges: Judge[]; scopes: string[] };

/** Reads the whole file against the task as it will be, and stores nothing. `onChunk` runs between chunks. */
export async function checkImport(
  { db, now }: { db: Db; now: Date },
  source: Source,
  mapping: Mapping,
  onChunk: (findings: Findings) => Promise<void>,
): Promise<{ findings: Findings; needs: Needs; chunks?: Entry[][] }> {
  const findings = new Findings();
  const existing = await loadTask(db, mapping.task);
  const task = existing ?? taskToDeclare(mapping, now);
  const judges = new Map<string, Judge>();
  const scopes = new Set<string>();
  const classLimit = new ClassLimit(task);
  let chunks: Entry[][] | undefined = [];

  function expect(judge: Judge, key = keyOf(judge)) {
    if (judges.has(key)) return;
    judges.set(key, judge);
    if (task.evaluators.some((it) => it.key === key)) return;
    const row = {
      id: -judges.size,
      key,
      configDigest: null,
      importId: null,
      olderLabelsFresh: false,
      trustedAt: null,
      registeredAt: now,
    };
    task.evaluators.push({ ...advisoryEvaluator(judge), ...row });
  }

  for (const { technique, version, property = mapping.property } of mapping.verdicts ?? []) {
    expect({ property, technique, version });
  }
  for await (const entries of joinByText(db, task.id, mapping, readEntries(source, mapping, findings), findings)) {
    for (const entry of entries) {
      for (const { judge, given } of entry.verdicts) if (judges.size <= MAX_DECLARED) expect(judge, given.evaluator);
      if (!existing && entry.case?.scope) scopes.add(entry.case.scope);
    }
    if (Math.max(judges.size, scopes.size) > MAX_DECLARED) {
      const [what, column] = scopes.size > MAX_DECLARED ? ["scopes", mapping.scope] : ["evaluators"];
      const message = `The file has more than ${MAX_DECLARED} ${what}, which is more than a task can declare.`;
      findings.problems.push({ row: null, column: column ?? null, message });
      break;
    }
    const pastLimit = await firstPastLimit(db, classLimit, entries);
    if (pastLimit) {
      findings.problems.push({ ...pastLimit, column: mapping.class ?? null });
      break;
    }
    const { problems, leftOut } = await checkEntries(db, task, mapping, entries, now);
    findings.problems.push(...problems.slice(0, MOST_PROBLEMS));
    for (let n = 0; n < leftOut; n++) findings.note("Scores of observations that are not cases here were left out.");
    if (chunks && chunks.push(entries) > KEPT_CHUNKS) chunks = undefined;
    await onChunk(findings);
  }
  return { findings, needs: { judges: [...judges.values()], scopes: [...scopes].sort() }, chunks };
}

async function firstPastLimit(db: Db, limit: ClassLimit, entries: Entry[]) {
  await limit.lookUp(db, toBatch(entries).cases);
  for (const { row, file, case: own } of entries) {
    const refusal = own && limit.refusalOf(own);
    if (refusal) return { row, message: aboutFile(file, refusal.message) };
  }
}

/** The task that the import would declare. No row has its id, so it holds no cases. */
function taskToDeclare({ task: name, property }: Mapping, now: Date): Task {
  const event = {
    type: "task.declared" as const,
    declaration: starterDeclaration(name, property),
    positions: [],
    policy: DEFAULT_POLICY,
  };
  const state = applyEntry(null, { event, at: now.toISOString() });
  return { id: 0, name, simulated: false, hidden: false, createdAt: now, state, evaluators: [] };
}
