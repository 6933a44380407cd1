import { z } from "zod";
import { openApiDocument } from "@/lib/http/openapi";
import { route, type Route } from "@/lib/http/route";
import { openOperation } from "@/lib/server/core/access/operation";
import { alertRoutes } from "./alerts";
import { calibrationRoutes } from "./calibration";
import { caseRoutes } from "./cases";
import { dashboardRoutes } from "./dashboards";
import { evaluationRoutes } from "./evaluation";
import { evidenceRoutes } from "./evidence";
import { governanceRoutes } from "./governance";
import { importRoutes } from "./imports";
import { ledgerRoutes } from "./ledger";
import { notificationRoutes } from "./notifications";
import { operationRoutes } from "./operations";
import { paaRoutes } from "./paa";
import { peopleRoutes } from "./people";
import { releaseRoutes } from "./releases";
import { reviewRoutes } from "./review";
import { sampleRoutes } from "./samples";
import { taskRoutes } from "./tasks";
import { telemetryRoutes } from "./telemetry";

let document: ReturnType<typeof openApiDocument> | undefined;
const describeApi = openOperation(async (): Promise<Record<string, unknown>> => (document ??= openApiDocument(routes)));

export const routes: Route[] = [
  ...calibrationRoutes,
  ...evaluationRoutes,
  ...evidenceRoutes,
  ...governanceRoutes,
  ...importRoutes,
  ...alertRoutes,
  ...dashboardRoutes,
  ...notificationRoutes,
  ...peopleRoutes,
  ...ledgerRoutes,
  ...operationRoutes,
  ...caseRoutes,
  ...sampleRoutes,
  ...releaseRoutes,
  ...reviewRoutes,
  ...paaRoutes,
  ...taskRoutes,
  ...telemetryRoutes,
  route("GET /openapi.json", describeApi, { summary: "This document", response: z.record(z.string(), z.unknown()) }),
];
