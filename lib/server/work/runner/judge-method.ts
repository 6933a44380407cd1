import { digestOf } from "@/lib/common/digest";
import { quote } from "@/lib/common/problem";
import { PROMPT_FORMAT } from "@/lib/rules/runner/judge-prompt";
import type { JudgeMethod } from "@/lib/schemas/method";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { recordSources } from "@/lib/server/evidence/holdout/record-sources";
import { storeNotes, withNoteDigests } from "@/lib/server/evidence/rubrics/example-notes";
import { rubricsInForce } from "@/lib/server/evidence/rubrics/find-rubrics";
import { findExamples, setExamplesAside } from "@/lib/server/evidence/rubrics/rubric-examples";
import type { Tx } from "@/lib/server/platform/db";
import { withBrake } from "./brake";
import { demandModel } from "./demand-model";
import { estimateJudge } from "./estimate-judge";
import { checkExamples, ownExamples } from "./judge-examples";
import { judgeSubject, loadJudge, promptExamples } from "./llm-judge";
import { basisRef, methodFault, type MethodHandler } from "./method-handler";
import { refuseIfOutdated } from "./refuse-outdated";

/** An LLM judge: a prompt, and perhaps a rubric, put to a model of one of the endpoints. */
export const judgeHandler: MethodHandler<JudgeMethod> = {
  async prepare(method, { db, task, draft }) {
    const prepared = await prepareJudge(db, task, draft.property, method);
    await storeNotes(db, task.id, method);
    return prepared;
  },

  async onDraft(method, { db, task, runnable }) {
    if (method.examples) await recordSources(db, task, runnable.id, { caseIds: await findExamples(db, task, method) });
  },

  async open(method, { db, task, runnable, lease }) {
    refuseIfOutdated(task, runnable);
    const loaded = await loadJudge(db, task, runnable, method);
    const unretried = { ...loaded, endpoint: { ...loaded.endpoint, retries: 0 } };
    const caller = { db, now: lease.now, halt: lease.halting };
    const judge = withBrake(runnable, lease, (subject, once) =>
      judgeSubject(once ? unretried : loaded, subject, caller),
    );
    return { batch: loaded.endpoint.concurrency, judge };
  },

  async onRegister(method, { db, task, runnable }) {
    refuseIfOutdated(task, runnable);
    await ownExamples(db, task, method);
    if (!method.rubric) return;
    const rubric = (await rubricsInForce(db, task)).get(method.rubric.ref)!;
    await promptExamples(db, task, rubric);
    await setExamplesAside(db, task, rubric, [runnable.identity.property]);
    await recordSources(db, task, runnable.id, { caseIds: await findExamples(db, task, rubric) });
  },

  estimate: estimateJudge,
};

/** Checks a judge's method, and gives it as it would be stored. */
export async function prepareJudge(db: Tx, task: Task, property: string, method: JudgeMethod) {
  const endpoint = await demandModel(db, method);
  const rubric = task.state.rubrics.find(({ ref }) => ref === method.rubric?.ref);
  if (method.rubric && !rubric)
    throw methodFault("rubric/ref", "unknown_rubric", `${task.name} has no rubric ${quote(method.rubric.ref)}.`);
  if (rubric && (method.rubric!.version ?? rubric.version) !== rubric.version) {
    throw methodFault("rubric/version", "old_rubric", `Version ${rubric.version} is in force.`);
  }
  await checkExamples(db, task, property, method);
  const ref = rubric?.ref ?? basisRef(property, "prompt");
  const identity = {
    technique: "llm_judge",
    evaluation_basis: { kind: "rubric", ref },
    epistemic_status: "proxy",
  } as const;
  const pinned = { ...withNoteDigests(method), rubric };
  return { method: pinned, identity, configDigest: digestOf([pinned, PROMPT_FORMAT]), endpointId: endpoint.id };
}
