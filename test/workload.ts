import { chunks } from "@/lib/common/collections";
import { LIMITS } from "@/lib/common/limits";
import type { CalibrationReport } from "@/lib/schemas/calibration";
import { addPerson, type Caller, withKey } from "./http";
import * as simulated from "./simulated";

// The acts of a working team on one simulated task, for trials that break the server under them.

export const TASK = "simulated_work";
export const PATH = `/tasks/${TASK}`;
const IMPORTED = 600;

export const range = (from: number, count: number) => Array.from({ length: count }, (_, index) => from + index);

export type Team = { owner: Caller; reviewer: Caller; governor: Caller; pipeline: Caller };

/** A task with imported gold and a blocking grader, so that its policy takes a motion, and `queued` cases to label. */
export async function prepareWork(owner: Caller, queued: number): Promise<Team & { cases: number }> {
  const team = {
    owner,
    reviewer: (await addPerson(owner, ["reviewer"], { name: "Simulated reviewer" })).api,
    governor: (await addPerson(owner, ["governor"], { name: "Simulated governor" })).api,
    pipeline: withKey(owner.url, (await owner.post("/keys", { name: "Simulated pipeline", kind: "pipeline" })).key),
  };
  const gold = simulated.simulatedImport(TASK, range(0, IMPORTED));
  await simulated.finishImport(owner, await simulated.startImport(owner, gold));
  await approve(team, { kind: "succession", candidate: simulated.EVALUATORS[0] });
  for (const cases of chunks(simulated.simulatedCases(IMPORTED, IMPORTED + queued), LIMITS.casesPerRequest)) {
    await team.pipeline.post(`${PATH}/cases`, { cases });
  }
  await owner.post(`${PATH}/samples`, { properties: [simulated.PROPERTY], size: queued });
  return { ...team, cases: IMPORTED + queued };
}

async function approve({ owner, governor }: Team, proposal: object): Promise<number> {
  const reason = "Simulated.";
  const { id, evidenceSha256 } = await owner.post(`${PATH}/motions`, { ...proposal, reason });
  const { status } = await governor.post(`/motions/${id}/votes`, { decision: "approve", evidenceSha256, reason });
  if (status !== "approved") throw new Error(`Motion ${id} is ${status}.`);
  return id;
}

/** Changes the policy by a motion, and returns the motion's id. */
export const approvePolicy = (team: Team, maxCalibrationAgeDays: number) =>
  approve(team, { kind: "policy", policy: { maxCalibrationAgeDays } });

/** Gives the next case in the queue its true label. Returns its id and that label, or null if the queue is empty. */
export async function labelNext(reviewer: Caller, task = TASK): Promise<{ id: string; verdict: string } | null> {
  const next = await reviewer.post("/review/next", { task });
  if (!next) return null;
  const { id } = next.case;
  const verdict = simulated.truthOf(Number(id.replace("case-", "")));
  await reviewer.post(`/review/${next.assignment}/label`, {
    labels: [{ property: simulated.PROPERTY, verdict, reason: "Simulated." }],
  });
  return { id, verdict };
}

/** What a move to another database or version must leave as it was: every task's calibration, and the ledger. */
export async function standingOf(reader: Pick<Caller, "get">) {
  const tasks: Record<string, object> = {};
  for (const { task, caseCount } of (await reader.get("/tasks")).tasks) {
    const { evaluators }: CalibrationReport = await reader.get(`/tasks/${task}/calibration`);
    tasks[task] = {
      caseCount,
      evaluators: evaluators.map(({ key, status, counts, tpr, tnr }) => ({ key, status, counts, tpr, tnr })),
    };
  }
  const { ok, entries, head } = await reader.get("/ledger/verify");
  return { tasks, ledger: { ok, entries, head } };
}
