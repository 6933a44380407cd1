import { route } from "@/lib/http/route";
import * as schemas from "@/lib/schemas/review";
import { assignClass, getClassReviewers } from "@/lib/server/work/review/class-reviewers";
import { getLabelledCase, listExamples, listHistory } from "@/lib/server/work/review/history";
import { releaseAssignment, renewAssignment, restoreSkipped, skipAssignment } from "@/lib/server/work/review/leases";
import { listQueues, listTags } from "@/lib/server/work/review/list-queues";
import { leaseNextCase } from "@/lib/server/work/review/next-case";
import { saveLabels } from "@/lib/server/work/review/save-labels";
import { undoLabels } from "@/lib/server/work/review/undo-labels";

export const reviewRoutes = [
  route("POST /review/next", leaseNextCase, {
    id: "takeNextCase",
    summary: "Take the next case to label. 204 if there is none for you now; GET /review/queues says what remains",
    body: schemas.nextCaseSchema,
    response: schemas.assignmentSchema.nullable(),
  }),
  route("POST /review/{assignment}/label", saveLabels, {
    id: "saveLabels",
    summary: "Label a case that you were given, or correct your label",
    body: schemas.givenLabelsSchema,
    response: schemas.savedLabelsSchema,
  }),
  route("POST /review/{assignment}/undo", undoLabels, {
    id: "undoLabels",
    summary: "Take back your label or skip, and hold the case again",
    body: schemas.answerNameSchema,
    response: schemas.leaseSchema,
  }),
  route("POST /review/{assignment}/renew", renewAssignment, {
    id: "renewAssignment",
    summary: "Keep holding a case",
    response: schemas.leaseSchema,
  }),
  route("POST /review/{assignment}/skip", skipAssignment, {
    id: "skipAssignment",
    body: schemas.answerNameSchema,
    summary: "Leave a case to others",
  }),
  route("POST /review/{assignment}/release", releaseAssignment, {
    id: "releaseAssignment",
    summary: "Put a case back in the queue",
  }),
  route("POST /review/restore-skipped", restoreSkipped, {
    id: "restoreSkipped",
    summary: "Put the cases that you skipped back in your queue",
    body: schemas.queueFilterSchema,
  }),
  route("GET /review/queues", listQueues, {
    id: "listQueues",
    summary: "What is left to label",
    query: schemas.queueFilterSchema,
    response: schemas.queuesSchema,
  }),
  route("GET /review/history", listHistory, {
    id: "listReviewHistory",
    summary: "Your own labels",
    query: schemas.historyQuerySchema,
    response: schemas.historySchema,
  }),
  route("GET /review/{assignment}", getLabelledCase, {
    id: "getAssignment",
    summary: "A case that you labelled, with your labels",
    response: schemas.labelledCaseSchema,
  }),
  route("GET /review/{assignment}/examples", listExamples, {
    id: "listExamples",
    summary: "The cases that its rubrics give as examples",
    response: schemas.examplesSchema,
  }),
  route("GET /tasks/{task}/review/tags", listTags, {
    id: "listTags",
    summary: "The failure-mode tags in use",
    response: schemas.tagsSchema,
  }),
  route("GET /tasks/{task}/review/classes", getClassReviewers, {
    id: "getClassReviewers",
    summary: "Who reviews each class",
    response: schemas.classReviewersSchema,
  }),
  route("PUT /tasks/{task}/review/classes", assignClass, {
    id: "assignClass",
    summary: "Give a class to some reviewers alone",
    body: schemas.newClassReviewersSchema,
    response: schemas.classReviewersSchema,
  }),
];
