import { route } from "@/lib/http/route";
import { comparisonQuerySchema, comparisonSchema } from "@/lib/schemas/comparison";
import {
  evaluatorQuerySchema,
  overviewQuerySchema,
  overviewSchema,
  passRateSchema,
  taskHealthSchema,
  trafficQuerySchema,
  trafficSchema,
} from "@/lib/schemas/dashboard";
import { handPickedSchema, rankingQuerySchema, rankingSchema } from "@/lib/schemas/ranking";
import { trendSchema } from "@/lib/schemas/trend";
import {
  workerComparisonQuerySchema,
  workerComparisonSchema,
  workersQuerySchema,
  workersSchema,
} from "@/lib/schemas/workers";
import { countHandPicked } from "@/lib/server/evidence/gold/hand-picked";
import { getTraffic } from "@/lib/server/evidence/traffic/get-traffic";
import { getComparison } from "@/lib/server/features/dashboards/get-comparison";
import { getOverview } from "@/lib/server/features/home/get-overview";
import { getTaskHealth } from "@/lib/server/features/home/read-health";
import { getPassRate } from "@/lib/server/features/dashboards/get-pass-rate";
import { getRanking } from "@/lib/server/features/dashboards/get-ranking";
import { getTrend } from "@/lib/server/features/dashboards/get-trend";
import { getWorkerComparison } from "@/lib/server/features/workers/get-worker-comparison";
import { getWorkers } from "@/lib/server/features/workers/get-workers";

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
  route("GET /tasks/{task}/ranking", getRanking, {
    id: "getRanking",
    summary: "Each property's judges, best first, and whether the leader's lead is real",
    query: rankingQuerySchema,
    response: rankingSchema,
  }),
  route("GET /tasks/{task}/hand-picked", countHandPicked, {
    id: "countHandPicked",
    summary: "Count the labels that are in no rate because no sample drew their cases",
    response: handPickedSchema,
  }),
  route("GET /tasks/{task}/workers", getWorkers, {
    id: "getWorkers",
    summary: "The true pass rate of each worker",
    query: workersQuerySchema,
    response: workersSchema,
  }),
  route("GET /tasks/{task}/workers/comparison", getWorkerComparison, {
    id: "getWorkerComparison",
    summary: "Compare two workers on the inputs that both answered",
    query: workerComparisonQuerySchema,
    response: workerComparisonSchema,
  }),
  route("GET /tasks/{task}/health", getTaskHealth, {
    id: "getTaskHealth",
    summary: "How a task's evaluators stand",
    response: taskHealthSchema,
  }),
  route("GET /overview", getOverview, {
    id: "getOverview",
    summary: "How every task stands, worst first",
    query: overviewQuerySchema,
    response: overviewSchema,
  }),
];
