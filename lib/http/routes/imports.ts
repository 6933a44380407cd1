import { z } from "zod";
import { uploadReader } from "@/lib/http/read-upload";
import { route } from "@/lib/http/route";
import { pageFields, rowIdSchema, taskNameSchema } from "@/lib/schemas/common";
import {
  importListSchema,
  importPreviewSchema,
  importSchema,
  mappingSchema,
  previewRequestSchema,
} from "@/lib/schemas/import";
import { getImport, listImports } from "@/lib/server/work/imports/find-imports";
import { previewImport } from "@/lib/server/work/imports/preview-import";
import { startImport } from "@/lib/server/work/imports/start-import";

export const importRoutes = [
  route("POST /imports", startImport, {
    id: "startImport",
    summary: "Import a file. It is checked and stored after this answers.",
    reader: uploadReader(mappingSchema),
    response: z.object({ id: z.string() }),
    status: 202,
  }),
  route("POST /imports/preview", previewImport, {
    id: "previewImport",
    summary: "Read a file's first rows, and guess its mapping. Nothing is stored.",
    reader: uploadReader(previewRequestSchema),
    response: importPreviewSchema,
  }),
  route("GET /imports", listImports, {
    id: "listImports",
    summary: "List the imports, newest first",
    query: z.object({ ...pageFields, cursor: rowIdSchema.optional(), task: taskNameSchema.optional() }),
    response: importListSchema,
  }),
  route("GET /imports/{id}", getImport, { id: "getImport", summary: "Follow an import", response: importSchema }),
];
