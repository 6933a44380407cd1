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
import { failureModeRoutes } from "./failure-modes";
import { goldRoutes } from "./gold";
import { governanceRoutes } from "./governance";
import { homeRoutes } from "./home";
import { importRoutes } from "./imports";
import { ledgerRoutes } from "./ledger";
import { mendingRoutes } from "./mending";
import { notificationRoutes } from "./notifications";
import { operationRoutes } from "./operations";
import { paaRoutes } from "./paa";
import { peopleRoutes } from "./people";
import { releaseRoutes } from "./releases";
import { reviewRoutes } from "./review";
import { sampleRoutes } from "./samples";
import { taskRoutes } from "./tasks";
import { telemetryRoutes } from "./telemetry";
import { workbenchRoutes } from "./workbench";
import { trainingRoutes } from "./training";

let document: ReturnType<typeof openApiDocument> | undefined;
const describeApi = openOperation(async (): Promise<Record<string, unknown>> => (document ??= openApiDocument(routes)));

/** The table, by OpenAPI tag. */
const groups = {
  Tasks: taskRoutes,
  Evidence: evidenceRoutes,
  Imports: importRoutes,
  Mending: mendingRoutes,
  Telemetry: telemetryRoutes,
  Cases: caseRoutes,
  "Failure modes": failureModeRoutes,
  Samples: sampleRoutes,
  Review: reviewRoutes,
  Gold: goldRoutes,
  Calibration: calibrationRoutes,
  Dashboards: [...dashboardRoutes, ...homeRoutes],
  Evaluators: evaluationRoutes,
  Workbench: workbenchRoutes,
  Classifiers: trainingRoutes,
  Releases: releaseRoutes,
  Governance: governanceRoutes,
  Ledger: ledgerRoutes,
  Alerts: alertRoutes,
  Notifications: notificationRoutes,
  PAA: paaRoutes,
  People: peopleRoutes,
  Operations: operationRoutes,
  OpenAPI: [
    route("GET /openapi.json", describeApi, {
      id: "getOpenApiDocument",
      summary: "This document",
      response: z.record(z.string(), z.unknown()),
    }),
  ],
};

export const routes: Route[] = Object.entries<Route[]>(groups).flatMap(([tag, group]) =>
  group.map((it) => ({ ...it, tag })),
);

type Types = NonNullable<(typeof groups)[keyof typeof groups][number]["types"]>;

/** Each address with its schemas. */
export type RouteSpecs = { [It in Types as It["address"]]: It["spec"] };

export type { PathParam } from "@/lib/http/route";
