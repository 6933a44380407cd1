import { z } from "zod";
import { route } from "@/lib/http/route";
import { basedOnSchema, nameSchema, prose } from "@/lib/schemas/common";
import { ladderSchema } from "@/lib/schemas/ladder";
import {
  newRegressionSchema,
  newSuiteSchema,
  regressionSchema,
  releaseReportSchema,
  suiteListSchema,
  suiteSchema,
} from "@/lib/schemas/suite";
import { addRegression } from "@/lib/server/governance/suites/add-regression";
import { getLadder } from "@/lib/server/governance/suites/get-ladder";
import { getReleaseReport } from "@/lib/server/governance/suites/get-release-report";
import { listSuites } from "@/lib/server/governance/suites/list-suites";
import { retireSuite, saveSuite } from "@/lib/server/governance/suites/save-suite";

export const releaseRoutes = [
  route("GET /tasks/{task}/suites", listSuites, {
    id: "listSuites",
    summary: "List the suites in force, and the open regressions",
    response: suiteListSchema,
  }),
  route("POST /tasks/{task}/suites", saveSuite, {
    id: "saveSuite",
    summary: "Save a suite, or its next version",
    body: newSuiteSchema.safeExtend({ basedOn: basedOnSchema }),
    response: suiteSchema,
  }),
  route("POST /tasks/{task}/suites/{name}/retirement", retireSuite, {
    id: "retireSuite",
    summary: "Retire a suite",
    body: z.strictObject({ reason: prose() }),
  }),
  route("GET /tasks/{task}/suites/{name}/result", getReleaseReport, {
    id: "getReleaseReport",
    summary: "Decide a worker's release on its trials",
    query: z.object({ worker: nameSchema, against: nameSchema.optional() }),
    response: releaseReportSchema,
  }),
  route("POST /tasks/{task}/regressions", addRegression, {
    id: "addRegression",
    summary: "Make a failed case a regression scenario",
    body: newRegressionSchema,
    response: regressionSchema,
  }),
  route("GET /tasks/{task}/ladder", getLadder, {
    id: "getLadder",
    summary: "Read which rungs and levels a task covers, and what each leaves open",
    response: ladderSchema,
  }),
];
