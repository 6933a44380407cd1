import { z } from "zod";
import { route } from "@/lib/http/route";
import {
  erasedSchema,
  erasureSchema,
  exampleJudgeSchema,
  retentionChangeSchema,
  retentionSchema,
} from "@/lib/schemas/erasure";
import { laneBacklogSchema } from "@/lib/schemas/lanes";
import { getMetrics } from "@/lib/server/features/metrics/get-metrics";
import { listLanes } from "@/lib/server/features/metrics/list-lanes";
import { eraseCases } from "@/lib/server/work/erasure/erase-cases";
import { listExampleJudges } from "@/lib/server/work/erasure/example-judges";
import { listRetention, setRetention } from "@/lib/server/work/erasure/retention";

export const operationRoutes = [
  route("GET /metrics", getMetrics, {
    id: "getMetrics",
    summary: "Metrics for Prometheus",
    writer: {
      write: (text) => new Response(text, { headers: { "content-type": "text/plain; version=0.0.4; charset=utf-8" } }),
      mediaTypes: ["text/plain"],
    },
  }),
  route("GET /lanes", listLanes, {
    id: "listLanes",
    summary: "The backlog and the oldest job of each lane of background work",
    response: z.object({ lanes: z.array(laneBacklogSchema) }),
  }),
  route("POST /tasks/{task}/erasures", eraseCases, {
    id: "eraseCases",
    summary: "Erase the text of cases, and the reasons given about them, for good",
    body: erasureSchema,
    response: erasedSchema,
  }),
  route("PUT /tasks/{task}/retention", setRetention, {
    id: "setRetention",
    summary: "Set how long a task keeps the text of its cases",
    body: retentionChangeSchema,
    response: retentionSchema,
  }),
  route("GET /tasks/{task}/example-judges", listExampleJudges, {
    id: "listExampleJudges",
    summary: "Each registered judge with each case that its prompt shows. Erasing the case stops the judge",
    response: z.object({ judges: z.array(exampleJudgeSchema) }),
  }),
  route("GET /retention", listRetention, {
    id: "listRetention",
    summary: "How long each task keeps the text of its cases",
    response: z.object({ retention: z.array(retentionSchema) }),
  }),
];
