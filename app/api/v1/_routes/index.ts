import { z } from "zod";
import { openApiDocument } from "@/lib/http/openapi";
import { route, type Route } from "@/lib/http/route";
import { openOperation } from "@/lib/server/operation";
import { calibrationRoutes } from "./calibration";
import { evaluationRoutes } from "./evaluation";
import { evidenceRoutes } from "./evidence";
import { importRoutes } from "./imports";
import { alertRoutes } from "./alerts";
import { dashboardRoutes } from "./dashboards";
import { notificationRoutes } from "./notifications";
import { peopleRoutes } from "./people";
import { ledgerRoutes } from "./ledger";
import { operationRoutes } from "./operations";
import { caseRoutes } from "./cases";
import { sampleRoutes } from "./samples";
import { releaseRoutes } from "./releases";
import { reviewRoutes } from "./review";
import { paaRoutes } from "./paa";
import { taskRoutes } from "./tasks";
import { telemetryRoutes } from "./telemetry";
import { governanceRoutes } from "./governance";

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
