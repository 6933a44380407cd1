import { z } from "zod";
import { route } from "@/lib/http/route";
import {
  mendedSchema,
  mendingActSchema,
  mendingPreviewSchema,
  mendingReasonSchema,
  newMergeSchema,
  newRetirementSchema,
  newUndoSchema,
} from "@/lib/schemas/mending";
import { taskSummarySchema } from "@/lib/schemas/task";
import {
  archiveTask,
  deleteTask,
  listArchivedTasks,
  mergeClasses,
  previewMending,
  previewUndo,
  restoreTask,
  retireEvaluator,
  takeBackDraw,
  undoImport,
} from "@/lib/server/work/mending/request-mending";

export const mendingRoutes = [
  route("GET /imports/{id}/undo", previewUndo, {
    id: "previewUndo",
    summary: "What undoing an import would do",
    response: mendingPreviewSchema,
  }),
  route("POST /imports/{id}/undo", undoImport, {
    id: "undoImport",
    summary: "Undo an import. Its status turns `undone` when that is finished.",
    body: newUndoSchema,
    response: mendedSchema,
    status: 202,
  }),
  route("POST /tasks/{task}/mendings/preview", previewMending, {
    id: "previewMending",
    summary: "What a mending would do. Nothing changes.",
    body: z.strictObject({ act: mendingActSchema }),
    response: mendingPreviewSchema,
  }),
  route("GET /archived-tasks", listArchivedTasks, {
    id: "listArchivedTasks",
    summary: "List the archived tasks, and say whether the demo is hidden",
    response: z.object({ tasks: z.array(taskSummarySchema), demoHidden: z.boolean() }),
  }),
  route("POST /tasks/{task}/archive", archiveTask, {
    id: "archiveTask",
    summary: "Archive a task",
    body: mendingReasonSchema,
    response: mendedSchema,
  }),
  route("DELETE /tasks/{task}/archive", restoreTask, {
    id: "restoreTask",
    summary: "Bring an archived task back",
    body: mendingReasonSchema,
    response: mendedSchema,
  }),
  route("POST /tasks/{task}/deletion", deleteTask, {
    id: "deleteTask",
    summary: "Delete a task that no motion or gate answer has touched",
    body: mendingReasonSchema,
    response: mendedSchema,
  }),
  route("POST /tasks/{task}/retirements", retireEvaluator, {
    id: "retireEvaluator",
    summary: "Retire an advisory evaluator, or replace a blocking exact check by its next version",
    body: newRetirementSchema,
    response: mendedSchema,
  }),
  route("POST /tasks/{task}/class-merges", mergeClasses, {
    id: "mergeClasses",
    summary: "Show two classes as one",
    body: newMergeSchema,
    response: mendedSchema,
  }),
  route("POST /tasks/{task}/samples/{id}/take-back", takeBackDraw, {
    id: "takeBackDraw",
    summary: "Take back a sample's latest draw, if no one has labelled from it",
    body: mendingReasonSchema,
    response: mendedSchema,
  }),
];
