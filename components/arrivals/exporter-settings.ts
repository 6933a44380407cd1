import { apiUrl } from "@/lib/queries/client";

/** The settings that point an OpenTelemetry exporter at a task. */
export function exporterSettings(task: string) {
  // An exporter adds each signal's own path to its endpoint.
  const endpoint = apiUrl("POST /tasks/{task}/otlp/v1/traces", { task }).replace(/\/v1\/traces$/, "");
  return [
    `OTEL_EXPORTER_OTLP_ENDPOINT=${location.origin}${endpoint}`,
    "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
    "OTEL_EXPORTER_OTLP_HEADERS=authorization=Bearer%20YOUR_KEY",
  ].join("\n");
}
