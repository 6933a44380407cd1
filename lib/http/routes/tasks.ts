import { z } from "zod";
import { declarationReader } from "@/lib/http/read-declaration";
import { route } from "@/lib/http/route";
import { basedOnSchema } from "@/lib/schemas/common";
import { evaluatorSchema } from "@/lib/schemas/declaration";
import { policyChangeSchema, policySchema } from "@/lib/schemas/policy";
import { rubricEditSchema, rubricSchema } from "@/lib/schemas/rubric";
import { starterTaskSchema } from "@/lib/schemas/starter-task";
import { declaredSchema, taskDetailSchema, taskSummarySchema } from "@/lib/schemas/task";
import { addEvaluator } from "@/lib/server/core/declarations/add-evaluators";
import { changePolicy } from "@/lib/server/core/declarations/change-policy";
import { declareTask } from "@/lib/server/core/declarations/declare-task";
import { getTask, listTasks } from "@/lib/server/core/tasks/get-task";
import { listRubrics } from "@/lib/server/evidence/rubrics/find-rubrics";
import { saveRubric } from "@/lib/server/evidence/rubrics/save-rubric";
import { createStarterTask } from "@/lib/server/features/starter/create-starter-task";

export const taskRoutes = [
  route("GET /tasks", listTasks, {
    id: "listTasks",
    summary: "List the tasks",
    response: z.object({ tasks: z.array(taskSummarySchema) }),
  }),
  route("POST /tasks", declareTask, {
    id: "declareTask",
    summary: "Declare a task, or its next version",
    query: z.object({
      dryRun: z.stringbool().optional(),
      basedOn: z.coerce.number<number | string>().int().min(0).optional().describe(basedOnSchema.description!),
    }),
    reader: declarationReader,
    response: declaredSchema,
  }),
  route("POST /starter-tasks", createStarterTask, {
    id: "createStarterTask",
    summary: "Make a task from a few fields, with its bars and its rubric",
    body: starterTaskSchema,
    response: declaredSchema,
  }),
  route("GET /tasks/{task}", getTask, { id: "getTask", summary: "Read a task", response: taskDetailSchema }),
  route("PATCH /tasks/{task}/policy", changePolicy, {
    id: "changePolicy",
    summary: "Change some fields of the policy",
    body: policyChangeSchema.extend({ basedOn: basedOnSchema }),
    response: policySchema,
  }),
  route("POST /tasks/{task}/evaluators", addEvaluator, {
    id: "addEvaluator",
    summary: "Declare one more evaluator",
    body: evaluatorSchema,
    response: declaredSchema,
  }),
  route("GET /tasks/{task}/rubrics", listRubrics, {
    id: "listRubrics",
    summary: "List the rubrics in force",
    response: z.object({ rubrics: z.array(rubricSchema) }),
  }),
  route("POST /tasks/{task}/rubrics", saveRubric, {
    id: "saveRubric",
    summary: "Save a rubric, or its next version",
    body: rubricEditSchema,
    response: rubricSchema,
  }),
];
