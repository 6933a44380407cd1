import { z } from "zod";
import { downloadWriter } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { operatingRecordSchema, paaExportQuerySchema, paaImportedSchema, paaImportSchema } from "@/lib/schemas/paa";
import { exportPaa, ZIP } from "@/lib/server/features/paa/export-paa";
import { importPaa, listOperatingRecords } from "@/lib/server/features/paa/import-paa";
import { FORMATS } from "@/lib/server/platform/downloads/formats";

export const paaRoutes = [
  route("GET /tasks/{task}/paa", exportPaa, {
    id: "exportPaa",
    summary: "Download a task as PAA declarations, records, artifacts and events",
    query: paaExportQuerySchema,
    writer: downloadWriter([ZIP, FORMATS.jsonl.mediaType]),
  }),
  route("POST /tasks/{task}/paa", importPaa, {
    id: "importPaa",
    summary: "Import PAA evidence and operating records",
    body: paaImportSchema,
    response: paaImportedSchema,
  }),
  route("GET /tasks/{task}/cases/{id}/operating-records", listOperatingRecords, {
    id: "listOperatingRecords",
    summary: "List the operating records that were imported about a case or a run",
    response: z.object({ records: z.array(operatingRecordSchema) }),
  }),
];
