import { runQueuedJobs } from "@/test/run-queued-jobs";

/** Drafts a classifier or a cascade, runs its training, and gives the draft with its address as `at`. */
export async function trainDraft(app, owner, path, property, version, method) {
  const { id } = await owner.post(`${path}/runnables`, { property, version, method });
  await runQueuedJobs(app.db, app.now);
  const at = `${path}/runnables/${id}`;
  return { ...(await owner.get(at)), at };
}

/** As `trainDraft`, then registers it and lets it judge the drawn cases. */
export async function trainAndRegister(app, owner, ...rest) {
  const draft = await trainDraft(app, owner, ...rest);
  await owner.post(`${draft.at}/registration`, {});
  await runQueuedJobs(app.db, app.now);
  return draft;
}
