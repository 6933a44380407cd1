import { conflict, invalid, quote } from "@/lib/common/problem";
import {
  failureModePrompt,
  proposedModesSchema,
  toProposals,
  type NotedCase,
} from "@/lib/rules/runner/failure-mode-prompt";
import type { ProposalRequest, Proposals } from "@/lib/schemas/failure-modes";
import { DEFAULT_MAX_TOKENS } from "@/lib/schemas/method";
import { storedString } from "@/lib/schemas/stored";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { isSealed } from "@/lib/server/evidence/holdout/seals";
import { ALL_NOTES } from "@/lib/server/evidence/notes/all-notes";
import { annotatedProperty } from "@/lib/server/evidence/notes/annotating";
import { tagsInUse } from "@/lib/server/evidence/notes/read-tags";
import { Prisma } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { askModel } from "@/lib/server/work/endpoints/ask-model";
import { modelsOf } from "@/lib/server/work/endpoints/manage-endpoints";

const MAX_CASES = 150;
const MAX_NOTE_LENGTH = 500;
const MAX_TAGS_OFFERED = 50;

/** Has a model group people's notes into failure modes. It stores nothing: a person accepts one by tagging its cases. */
export const proposeFailureModes = taskOperation(
  "evaluators.run",
  async (context, request: ProposalRequest): Promise<Proposals> => {
    const { db, now } = context;
    const property = await annotatedProperty(context, request.property);
    const endpoint = await db.orm.endpoint.findUnique({ where: { name: request.endpoint } });
    if (!endpoint) throw invalid("unknown_endpoint", `There is no model endpoint ${quote(request.endpoint)}.`);
    const model = modelsOf(endpoint).find(({ name }) => name === request.model);
    if (!model) throw invalid("unknown_model", `${endpoint.name} does not offer ${quote(request.model)}.`);
    const cases = await notedCases(context, property);
    if (!cases.length)
      throw conflict("no_notes", "No failure has a note yet. Write what is wrong with a few cases, then ask again.");

    const inUse = (await tagsInUse(context, property)).slice(0, MAX_TAGS_OFFERED).map(({ tag }) => tag);
    const answer = await askModel(
      { db, endpoint, now: () => now },
      { model, ...failureModePrompt(cases, inUse), schema: proposedModesSchema, maxTokens: DEFAULT_MAX_TOKENS },
    );
    if (answer.kind === "capped") throw conflict("spending_capped", answer.reason);
    if (answer.kind !== "answer") throw conflict("model_failed", `${model.name} proposed nothing. ${answer.reason}`);
    return { proposals: toProposals(answer.value, cases), read: cases.length, costUsd: answer.costUsd };
  },
);

/**
 * Cases with a note or a failing label's reason, none of them sealed or held. Those with no tag come first, so that
 * asking again goes on to others, and the rest of the order is shuffled.
 */
async function notedCases(context: TaskContext, property: string): Promise<NotedCase[]> {
  const { held } = await visibilityOf(context);
  const rows = await context.db.query<{ id: string; notes: string[]; tags: string[] }[]>`
    SELECT (SELECT external_id FROM cases WHERE id = noted.case_id) AS id, notes, tags
    FROM (SELECT case_id, array_agg(DISTINCT note) AS notes,
        ARRAY(SELECT tag FROM working_tags t WHERE t.case_id = notes.case_id AND t.property = ${property}) AS tags
      FROM ${ALL_NOTES}
      WHERE task_id = ${context.task.id} AND property = ${property} AND coalesce(verdict, 'fail') = 'fail'
        AND case_id <> ALL(${arrayOf([...held], "int")})
        AND NOT ${isSealed(Prisma.sql`notes.case_id`, Prisma.sql`notes.property`)}
      GROUP BY case_id) noted
    ORDER BY cardinality(tags) > 0, md5(case_id::text) LIMIT ${MAX_CASES}`;
  return rows.map(({ id, notes, tags }) => ({
    id,
    tags,
    note: notes.map(storedString).join("\n").slice(0, MAX_NOTE_LENGTH).toWellFormed(),
  }));
}
