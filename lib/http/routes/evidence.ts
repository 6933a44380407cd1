import { route } from "@/lib/http/route";
import { caseDetailSchema } from "@/lib/schemas/case";
import { writtenSchema } from "@/lib/schemas/common";
import { newCasesSchema, newVerdictsSchema } from "@/lib/schemas/ingest";
import { recordCases, recordVerdicts } from "@/lib/server/evidence/ingest/receive-batch";
import { getCase } from "@/lib/server/features/cases/get-case";

export const evidenceRoutes = [
  route("POST /tasks/{task}/cases", recordCases, {
    id: "recordCases",
    summary: "Send cases, with any verdicts on them",
    body: newCasesSchema,
    response: writtenSchema.extend({ verdicts: writtenSchema }),
  }),
  route("POST /tasks/{task}/verdicts", recordVerdicts, {
    id: "recordVerdicts",
    summary: "Send verdicts on stored cases",
    body: newVerdictsSchema,
    response: writtenSchema,
  }),
  route("GET /tasks/{task}/cases/{id}", getCase, {
    id: "getCase",
    summary: "Read a case, with its verdicts and gold",
    response: caseDetailSchema,
  }),
];
