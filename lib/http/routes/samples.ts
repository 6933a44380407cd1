import { route } from "@/lib/http/route";
import {
  budgetDesignSchema,
  budgetSchema,
  drawnSchema,
  drawSampleSchema,
  forecastQuerySchema,
  forecastSchema,
  samplesSchema,
} from "@/lib/schemas/sample";
import { setBudget, stopBudget } from "@/lib/server/evidence/samples/budgets";
import { drawSample } from "@/lib/server/evidence/samples/draw-sample";
import { forecastSample } from "@/lib/server/evidence/samples/forecast-sample";
import { listSamples } from "@/lib/server/evidence/samples/list-samples";

export const sampleRoutes = [
  route("GET /tasks/{task}/samples", listSamples, {
    id: "listSamples",
    summary: "List the samples and the standing budgets",
    response: samplesSchema,
  }),
  route("POST /tasks/{task}/samples", drawSample, {
    id: "drawSample",
    summary: "Draw a sample for people to label, or extend one",
    body: drawSampleSchema,
    response: drawnSchema,
  }),
  route("GET /tasks/{task}/samples/forecast", forecastSample, {
    id: "forecastSample",
    summary: "What a draw should do to the intervals",
    query: forecastQuerySchema,
    response: forecastSchema,
  }),
  route("POST /tasks/{task}/budgets", setBudget, {
    id: "setBudget",
    summary: "Draw a sample now and every week",
    body: budgetDesignSchema,
    response: budgetSchema,
  }),
  route("DELETE /tasks/{task}/budgets/{id}", stopBudget, { id: "stopBudget", summary: "Stop a weekly sample" }),
];
