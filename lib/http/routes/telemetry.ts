import { otlp } from "@/lib/http/otlp";
import { route } from "@/lib/http/route";
import { telemetryReportSchema } from "@/lib/schemas/telemetry";
import { receiveTelemetry } from "@/lib/server/work/telemetry/receive-telemetry";
import { getTelemetry } from "@/lib/server/work/telemetry/telemetry-counts";

export const telemetryRoutes = [
  route("POST /tasks/{task}/otlp/v1/traces", receiveTelemetry, {
    id: "receiveTraces",
    summary: "Receive OTLP/HTTP spans: GenAI spans become cases, and their evaluation events verdicts",
    ...otlp("traces"),
  }),
  route("POST /tasks/{task}/otlp/v1/logs", receiveTelemetry, {
    id: "receiveLogs",
    summary: "Receive OTLP/HTTP log records: gen_ai.evaluation.result events become verdicts",
    ...otlp("logs"),
  }),
  route("GET /tasks/{task}/telemetry", getTelemetry, {
    id: "getTelemetry",
    summary: "See what OpenTelemetry has brought, what was refused and why, and what waits",
    response: telemetryReportSchema,
  }),
];
