import { z } from "zod";
import { route } from "@/lib/http/route";
import { evaluatorKeySchema, wasSchema } from "@/lib/schemas/common";
import {
  endpointChangeSchema,
  endpointChoiceSchema,
  endpointSchema,
  endpointTestSchema,
  newEndpointSchema,
} from "@/lib/schemas/endpoint";
import { criteriaCalibrationSchema, rubricSchema } from "@/lib/schemas/rubric";
import {
  checkPreviewSchema,
  comparisonSchema,
  estimateSchema,
  newRunnableSchema,
  registrationSchema,
  runnableChangeSchema,
  runnableSchema,
  runScopeSchema,
} from "@/lib/schemas/runnable";
import { calibrateCriteria } from "@/lib/server/evidence/calibration/calibrate-criteria";
import { listRubricVersions } from "@/lib/server/evidence/rubrics/find-rubrics";
import {
  addEndpoint,
  changeEndpoint,
  listEndpointChoices,
  listEndpoints,
  removeEndpoint,
  testEndpoint,
} from "@/lib/server/work/endpoints/manage-endpoints";
import { compareCandidate } from "@/lib/server/work/workbench/compare-candidate";
import { changeRunnable, draftRunnable } from "@/lib/server/work/runner/draft-runnable";
import { getRunnable, listRunnables } from "@/lib/server/work/runner/find-runnable";
import { previewCheck } from "@/lib/server/work/runner/preview-check";
import { registerRunnable } from "@/lib/server/work/runner/register-runnable";
import { cancelRun, estimateRun, startRun } from "@/lib/server/work/runner/runs";

export const evaluationRoutes = [
  route("GET /tasks/{task}/rubrics/{ref}/versions", listRubricVersions, {
    id: "listRubricVersions",
    summary: "List every version of a rubric, the newest first",
    response: z.object({ versions: z.array(rubricSchema) }),
  }),
  route("GET /tasks/{task}/rubrics/{ref}/calibration", calibrateCriteria, {
    id: "getCriteriaCalibration",
    summary: "Measure a rubric's judges on each criterion that people labelled",
    response: criteriaCalibrationSchema,
  }),

  route("GET /tasks/{task}/runnables", listRunnables, {
    id: "listRunnables",
    summary: "List the evaluators that the console runs, drafts included",
    response: z.object({ runnables: z.array(runnableSchema) }),
  }),
  route("POST /tasks/{task}/runnables", draftRunnable, {
    id: "draftRunnable",
    summary: "Draft an exact check or an LLM judge",
    body: newRunnableSchema,
    response: runnableSchema,
  }),
  route("GET /tasks/{task}/runnables/{id}", getRunnable, {
    id: "getRunnable",
    summary: "Read one, with its latest run",
    response: runnableSchema,
  }),
  route("PATCH /tasks/{task}/runnables/{id}", changeRunnable, {
    id: "changeRunnable",
    summary: "Pause it, set its share, or archive a draft",
    body: runnableChangeSchema,
    response: runnableSchema,
  }),
  route("GET /tasks/{task}/runnables/{id}/preview", previewCheck, {
    id: "previewCheck",
    summary: "Try an exact check on the newest cases, and store nothing",
    response: checkPreviewSchema,
  }),
  route("GET /tasks/{task}/runnables/{id}/estimate", estimateRun, {
    id: "estimateRun",
    summary: "Estimate the size and cost of a run",
    query: z.object({ over: runScopeSchema.default("gold") }),
    response: estimateSchema,
  }),
  route("POST /tasks/{task}/runnables/{id}/run", startRun, {
    id: "startRun",
    summary: "Run it now",
    body: z.strictObject({ over: runScopeSchema.default("gold") }),
    response: runnableSchema,
    status: 202,
  }),
  route("DELETE /tasks/{task}/runnables/{id}/run", cancelRun, { id: "cancelRun", summary: "Cancel its run" }),
  route("GET /tasks/{task}/runnables/{id}/comparison", compareCandidate, {
    id: "compareCandidate",
    summary: "Read what it fixed and broke on gold, against the incumbent or another draft",
    query: z.object({ against: evaluatorKeySchema.optional() }),
    response: comparisonSchema,
  }),
  route("POST /tasks/{task}/runnables/{id}/registration", registerRunnable, {
    id: "registerRunnable",
    summary: "Declare a draft",
    body: registrationSchema,
    response: runnableSchema,
  }),

  route("GET /endpoints", listEndpoints, {
    id: "listEndpoints",
    summary: "List the model endpoints",
    response: z.object({ endpoints: z.array(endpointSchema) }),
  }),
  route("POST /endpoints", addEndpoint, {
    id: "addEndpoint",
    summary: "Add a model endpoint",
    body: newEndpointSchema,
    response: endpointSchema,
  }),
  route("PUT /endpoints/{id}", changeEndpoint, {
    id: "changeEndpoint",
    summary: "Change a model endpoint",
    body: endpointChangeSchema.extend({ was: wasSchema }),
    response: endpointSchema,
  }),
  route("DELETE /endpoints/{id}", removeEndpoint, { id: "removeEndpoint", summary: "Remove a model endpoint" }),
  route("POST /endpoints/{id}/test", testEndpoint, {
    id: "testEndpoint",
    summary: "Have its first model judge a sample case, or embed a text if it only embeds",
    response: endpointTestSchema,
  }),
  route("GET /models", listEndpointChoices, {
    id: "listModels",
    summary: "List the models that a judge may use, by endpoint",
    response: z.object({ endpoints: z.array(endpointChoiceSchema) }),
  }),
];
