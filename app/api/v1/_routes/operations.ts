import { z } from "zod";
import { route } from "@/lib/http/route";
import { erasedSchema, erasureSchema, retentionChangeSchema, retentionSchema } from "@/lib/schemas/erasure";
import { eraseCases } from "@/lib/server/erasure/erase-cases";
import { listRetention, setRetention } from "@/lib/server/erasure/retention";

export const operationRoutes = [
  route("POST /tasks/{task}/erasures", eraseCases, {
    summary: "Erase the text of cases, and the reasons given about them, for good",
    body: erasureSchema,
    response: erasedSchema,
  }),
  route("PUT /tasks/{task}/retention", setRetention, {
    summary: "Set how long a task keeps the text of its cases",
    body: retentionChangeSchema,
    response: retentionSchema,
  }),
  route("GET /retention", listRetention, {
    summary: "How long each task keeps the text of its cases",
    response: z.object({ retention: z.array(retentionSchema) }),
  }),
];
