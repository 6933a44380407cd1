import { z } from "zod";
import { downloadWriter } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { adjudicationSchema, agreementQuerySchema, agreementSchema, ruledSchema } from "@/lib/schemas/agreement";
import {
  caseCountSchema,
  caseCountQuerySchema,
  searchIndexSchema,
  casePageSchema,
  caseQuerySchema,
  exportQuerySchema,
  handpickedSchema,
  handpickSchema,
  mistakeQuerySchema,
  mistakesSchema,
} from "@/lib/schemas/case-list";
import { labelSourceSchema, newVoidSchema, voidedSchema, voidPreviewSchema } from "@/lib/schemas/void";
import { adjudicate } from "@/lib/server/evidence/gold/adjudicate";
import { listLabelSources } from "@/lib/server/evidence/gold/label-sources";
import { getAgreement } from "@/lib/server/features/agreement/get-agreement";
import { groupMistakes } from "@/lib/server/features/cases/group-mistakes";
import { handpickCases } from "@/lib/server/features/cases/handpick-cases";
import { countCases, listCases } from "@/lib/server/features/cases/list-cases";
import { exportCases } from "@/lib/server/features/exports/export-cases";
import { getSearchIndex } from "@/lib/server/features/search/index-cases";
import { previewVoid, voidLabels } from "@/lib/server/governance/motions/request-void";
import { FORMATS } from "@/lib/server/platform/downloads/formats";

export const caseRoutes = [
  route("GET /tasks/{task}/cases", listCases, {
    id: "listCases",
    summary: "List cases, newest first",
    query: caseQuerySchema,
    response: casePageSchema,
  }),
  route("GET /tasks/{task}/case-count", countCases, {
    id: "countCases",
    summary: "Count the cases that pass a filter",
    query: caseCountQuerySchema,
    response: caseCountSchema,
  }),
  route("GET /tasks/{task}/search-index", getSearchIndex, {
    id: "getSearchIndex",
    summary: "Whether the search index has caught up with the task's cases",
    response: searchIndexSchema,
  }),
  route("GET /tasks/{task}/export", exportCases, {
    id: "exportCases",
    summary: "Download the cases that pass a filter, one row each",
    query: exportQuerySchema,
    writer: downloadWriter(Object.values(FORMATS).map(({ mediaType }) => mediaType)),
  }),
  route("GET /tasks/{task}/mistakes", groupMistakes, {
    id: "groupMistakes",
    summary: "Group an evaluator's misses and false alarms by tag",
    query: mistakeQuerySchema,
    response: mistakesSchema,
  }),
  route("POST /tasks/{task}/handpicks", handpickCases, {
    id: "handpickCases",
    summary: "Queue chosen cases for labelling",
    body: handpickSchema,
    response: handpickedSchema,
  }),
  route("GET /tasks/{task}/agreement", getAgreement, {
    id: "getAgreement",
    summary: "Measure agreement among people, beside the judges'",
    query: agreementQuerySchema,
    response: agreementSchema,
  }),
  route("POST /tasks/{task}/cases/{id}/adjudication", adjudicate, {
    id: "adjudicateCase",
    summary: "Rule on a disputed case",
    body: adjudicationSchema,
    response: ruledSchema,
  }),
  route("GET /tasks/{task}/label-sources", listLabelSources, {
    id: "listLabelSources",
    summary: "List the imports, people and rubric versions behind the labels",
    response: z.object({ sources: z.array(labelSourceSchema) }),
  }),
  route("POST /tasks/{task}/voids/preview", previewVoid, {
    id: "previewVoid",
    summary: "See what voiding would do to the rates",
    body: newVoidSchema.pick({ target: true }),
    response: voidPreviewSchema,
  }),
  route("POST /tasks/{task}/voids", voidLabels, {
    id: "voidLabels",
    summary: "Void the labels of an import, a person or a rubric version",
    body: newVoidSchema,
    response: voidedSchema,
  }),
];
