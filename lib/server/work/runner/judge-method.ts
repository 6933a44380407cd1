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
import { modelsOf } from "@/lib/server/work/endpoints/manage-endpoints";
import { priceOf, spentThisMonth } from "@/lib/server/work/endpoints/spending";
import { checkExamples, ownExamples } from "./judge-examples";
import { loadJudge, openJudge, promptExamples } from "./llm-judge";
import { basisRef, methodFault, type MethodHandler } from "./method-handler";
import { casesOf, TEXT_BYTES } from "./pending-cases";
import { refuseIfOutdated } from "./refuse-outdated";

const BYTES_A_TOKEN = 4;
const TOKENS_A_REASON = 80;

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
    return openJudge(db, task, runnable, method, lease);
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

  /** Goes by what the judge has cost so far or, before its first call, by the size of recent cases. */
  async estimate(method, { db, task, runnable, over, now }) {
    const { endpoint, model, system, rubric } = await loadJudge(db, task, runnable, method);
    const [{ bytes, paid }] = await db.query<[{ bytes: number | null; paid: number | null }]>`
    SELECT (SELECT avg(${TEXT_BYTES})::float8 FROM case_texts
        WHERE case_id = ANY(ARRAY(${casesOf(over, runnable)} ORDER BY id DESC LIMIT 200))) AS bytes,
      (SELECT avg(cost_usd) FROM draft_verdicts WHERE runnable_id = ${runnable.id} AND verdict <> 'error') AS paid`;
    const input = (Buffer.byteLength(system) + (bytes ?? 0)) / BYTES_A_TOKEN;
    const output = Math.min(method.maxTokens, TOKENS_A_REASON * (1 + (rubric?.criteria.length ?? 0)));
    const capLeftUsd = Math.max(0, endpoint.monthlyCapUsd - (await spentThisMonth(db, endpoint.id, now)));
    return { usdPerCase: paid ?? priceOf(model, input, output), capLeftUsd };
  },
};

/** Checks a judge's method, and gives it as it would be stored. */
export async function prepareJudge(db: Tx, task: Task, property: string, method: JudgeMethod) {
  const endpoint = await db.orm.endpoint.findUnique({ where: { name: method.endpoint } });
  if (!endpoint)
    throw methodFault(
      "endpoint",
      "unknown_endpoint",
      `There is no endpoint ${quote(method.endpoint)}. An admin adds them.`,
    );
  const models = modelsOf(endpoint).map(({ name }) => name);
  if (!models.includes(method.model))
    throw methodFault("model", "unknown_model", `${endpoint.name} offers ${models.join(", ")}.`);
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
