import { route } from "@/lib/http/route";
import { trafficQuerySchema, trafficSchema } from "@/lib/schemas/dashboard";
import { getTraffic } from "@/lib/server/dashboards/get-traffic";

export const dashboardRoutes = [
  route("GET /tasks/{task}/traffic", getTraffic, {
    summary: "Count each machine evaluator's verdicts by class or by day",
    query: trafficQuerySchema,
    response: trafficSchema,
  }),
];
