import pLimit, { type LimitFunction } from "p-limit";
import { z } from "zod";
import { entry } from "@/lib/common/collections";
import { formatMoney } from "@/lib/common/format";
import { conflict } from "@/lib/common/problem";
import { missingExample, systemPrompt, userPrompt } from "@/lib/rules/runner/judge-prompt";
import { judgeError, readReply, replySchema } from "@/lib/rules/runner/judge-reply";
import type { Subject } from "@/lib/rules/runner/judgement";
import type { JudgeMethod } from "@/lib/schemas/method";
import type { NewRubric } from "@/lib/schemas/rubric";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { readRubric, rubricsInForce } from "@/lib/server/evidence/rubrics/find-rubrics";
import { findExamples } from "@/lib/server/evidence/rubrics/rubric-examples";
import type { Db, Tx } from "@/lib/server/platform/db";
import { connect } from "@/lib/server/work/endpoints/connect";
import { modelsOf } from "@/lib/server/work/endpoints/manage-endpoints";
import { priceOf, reserveSpending } from "@/lib/server/work/endpoints/spending";
import type { Runnable } from "./find-runnable";
import { ownExamples } from "./judge-examples";
import type { Evaluation } from "./method-handler";
import { readSubjects } from "./read-subjects";
import type { RunnerLease } from "./runner-lease";

/** After this many failed calls in a row the job stops, so that an outage does not turn a backlog into errors. */
const FAILURES_IN_A_ROW = 20;

/** A concurrency limit for each endpoint, shared by every judge that this process runs on it. */
const limits = new Map<number, LimitFunction>();

/** The endpoint, model, rubric and system prompt of a stored judge. It throws a problem if one of them is gone. */
export async function loadJudge(db: Tx, task: Task, { endpointId }: Pick<Runnable, "endpointId">, method: JudgeMethod) {
  const endpoint = endpointId === null ? null : await db.orm.endpoint.findUnique({ where: { id: endpointId } });
  if (!endpoint)
    throw conflict(
      "unknown_endpoint",
      `The endpoint ${method.endpoint} was removed. Make a new version of this judge.`,
    );
  const model = modelsOf(endpoint).find(({ name }) => name === method.model);
  if (!model) throw conflict("unknown_model", `${endpoint.name} no longer offers ${method.model}.`);
  const rubric = method.rubric && (await pinnedRubric(db, task, method.rubric));
  const examples = [
    ...(rubric ? await promptExamples(db, task, rubric) : []),
    ...(await ownExamples(db, task, method)),
  ];
  return { endpoint, model, rubric, system: systemPrompt(method.prompt, rubric, examples) };
}

/** It throws a problem if one has been erased: with fewer examples it would be another judge under the same version. */
export async function promptExamples(db: Tx, task: Task, rubric: NewRubric) {
  const caseIds = await findExamples(db, task, rubric);
  const subjects = await readSubjects(db, caseIds);
  return (rubric.examples ?? []).map((example, at) => {
    const subject = subjects.get(caseIds[at]!);
    if (!subject) throw conflict("example_erased", missingExample(rubric.ref, example.case));
    return { ...example, subject };
  });
}

/** A judge keeps the rubric that it was written for, as long as verdicts are still derived from the same criteria. */
async function pinnedRubric(db: Tx, task: Task, pin: NonNullable<JudgeMethod["rubric"]>) {
  const pinned = await readRubric(db, await db.orm.rubric.findFirstOrThrow({ where: { taskId: task.id, ...pin } }));
  const inForce = (await rubricsInForce(db, task)).get(pin.ref)!;
  const shape = ({ criteria }: NewRubric) => JSON.stringify(criteria.map(({ id, required }) => [id, required]).sort());
  if (shape(pinned) === shape(inForce)) return pinned;
  throw conflict(
    "old_rubric",
    `The criteria of ${pin.ref} have changed since this judge was written. Make a new version of it.`,
  );
}

export async function openJudge(
  db: Db,
  task: Task,
  runnable: Runnable,
  method: JudgeMethod,
  lease: RunnerLease,
): Promise<Evaluation> {
  const { endpoint, model, rubric, system } = await loadJudge(db, task, runnable, method);
  const ask = connect(endpoint);
  const limit = entry(limits, endpoint.id, () => pLimit(1));
  limit.concurrency = endpoint.concurrency;
  const schema = replySchema(rubric);
  const { $schema, ...shape } = z.toJSONSchema(schema);
  const settings = {
    model: model.name,
    temperature: method.temperature,
    max_completion_tokens: method.maxTokens,
    response_format: { type: "json_schema", json_schema: { name: "evaluation", strict: true, schema: shape } },
  } as const;
  const fixedBytes = Buffer.byteLength(system + JSON.stringify(shape));
  let failures = 0;

  async function call(user: string) {
    if (lease.halted) return null;
    const answer = await ask({
      ...settings,
      messages: [
        { role: "system", content: system },
        { role: "user", content: user },
      ],
    });
    failures = "fault" in answer ? failures + 1 : 0;
    if (!("fault" in answer)) return answer;
    if (answer.misconfigured) return lease.abort(answer.fault);
    if (failures >= FAILURES_IN_A_ROW)
      lease.abort(`${FAILURES_IN_A_ROW} calls in a row failed. Their verdicts say why.`);
    return answer;
  }

  async function judge(subject: Subject) {
    const user = userPrompt(subject, rubric);
    // No token is shorter than a byte, so the bytes bound what the call can cost.
    const most = priceOf(model, fixedBytes + Buffer.byteLength(user), method.maxTokens);
    const settle = await reserveSpending(db, endpoint, most, lease.now());
    if (!settle)
      return lease.drain(
        `${endpoint.name} has no room left under its cap of ${formatMoney(endpoint.monthlyCapUsd)} a month.`,
      );
    const answer = await limit(call, user);
    const costUsd = answer?.usage ? priceOf(model, answer.usage.input, answer.usage.output) : null;
    await settle(answer ? (costUsd ?? most) : 0);
    if (!answer) return null;
    const judgement = "text" in answer ? readReply(answer.text, schema, rubric, subject) : judgeError(answer.fault);
    return { ...judgement, costUsd, latencyMs: answer.latencyMs };
  }

  return { batch: endpoint.concurrency, judge };
}
