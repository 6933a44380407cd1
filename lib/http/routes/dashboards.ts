import { route } from "@/lib/http/route";
import { comparisonQuerySchema, comparisonSchema } from "@/lib/schemas/comparison";
import {
  evaluatorQuerySchema,
  overviewSchema,
  passRateSchema,
  taskHealthSchema,
  trafficQuerySchema,
  trafficSchema,
} from "@/lib/schemas/dashboard";
import { trendSchema } from "@/lib/schemas/trend";
import { getTraffic } from "@/lib/server/evidence/traffic/get-traffic";
import { getComparison } from "@/lib/server/features/dashboards/get-comparison";
import { getOverview, getTaskHealth } from "@/lib/server/features/home/get-overview";
import { getPassRate } from "@/lib/server/features/dashboards/get-pass-rate";
import { getTrend } from "@/lib/server/features/dashboards/get-trend";

export const dashboardRoutes = [
  route("GET /tasks/{task}/traffic", getTraffic, {
    id: "getTraffic",
    summary: "Count each machine evaluator's verdicts by class or by day",
    query: trafficQuerySchema,
    response: trafficSchema,
  }),
  route("GET /tasks/{task}/pass-rate", getPassRate, {
    id: "getPassRate",
    summary: "An evaluator's raw pass rate beside the corrected one",
    query: evaluatorQuerySchema,
    response: passRateSchema,
  }),
  route("GET /tasks/{task}/trend", getTrend, {
    id: "getTrend",
    summary: "An evaluator's rates, drift score and traffic over time",
    query: evaluatorQuerySchema,
    response: trendSchema,
  }),
  route("GET /tasks/{task}/comparison", getComparison, {
    id: "getComparison",
    summary: "Compare two evaluators on the same gold",
    query: comparisonQuerySchema,
    response: comparisonSchema,
  }),
  route("GET /tasks/{task}/health", getTaskHealth, {
    id: "getTaskHealth",
    summary: "How a task's evaluators stand",
    response: taskHealthSchema,
  }),
  route("GET /overview", getOverview, {
    id: "getOverview",
    summary: "How every task stands, worst first",
    response: overviewSchema,
  }),
];
