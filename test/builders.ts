import { advisoryEvaluator, starterDeclaration } from "@/lib/rules/declarations";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { writeLabels } from "@/lib/server/evidence/gold/write-labels";

export const judgeKey = (version = "a") => `quality:llm_judge:${version}`;
export const judge = (version = "a") => advisoryEvaluator({ property: "quality", technique: "llm_judge", version });

let tasks = 0;

/** A new task at hitl with the property `quality`, human gold and advisory judges. `path` is its place in the API. */
export async function newTask(owner, { judges = ["a"], ...changes } = {}) {
  const name = `task_${++tasks}`;
  const declaration = { ...starterDeclaration(name, "quality", judges.map(judge)), ...changes };
  await owner.post("/tasks", declaration);
  return { name, path: `/tasks/${name}`, declaration };
}

/** A case with each judge's verdict, as in `aCase("c1", { a: "pass" }, { class: "long" })`. */
export const aCase = (id, verdicts = {}, fields = {}) => ({
  id: String(id),
  input: `question ${id}`,
  output: `answer ${id}`,
  verdicts: Object.entries(verdicts).map(([version, verdict]) => ({ evaluator: judgeKey(version), verdict })),
  ...fields,
});

/** Writes one person's labels straight to the store, as `{ caseId: verdict }`: quicker than the queue. */
export async function putLabels(app, person, taskName, verdicts, property = "quality") {
  const task = await loadTask(app.db, taskName);
  const cases = await storedCases(app.db, task.id, Object.keys(verdicts));
  const voice = { userId: person.id, rater: `user:${person.id}`, sighted: false };
  const labels = Object.entries(verdicts).map(([id, verdict]) => ({ ...voice, caseId: cases.get(id).id, verdict }));
  await app.db.transaction((tx) => writeLabels(tx, task, property, labels, app.now));
}

/** The ids of the cases that wait for their first labels in a task's queue, in its order. */
export async function queuedCases(app, taskName) {
  const rows = await app.db.query`
    SELECT c.external_id AS id FROM queue_items q JOIN cases c ON c.id = q.case_id JOIN tasks t ON t.id = q.task_id
    WHERE t.name = ${taskName} AND q.open AND NOT q.follow_up ORDER BY q.place`;
  return [...new Set(rows.map(({ id }) => id))];
}
