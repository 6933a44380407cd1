import { z } from "zod";
import { route } from "@/lib/http/route";
import { rubricSchema } from "@/lib/schemas/rubric";
import { listRubricVersions } from "@/lib/server/rubrics/find-rubrics";

export const evaluationRoutes = [
  route("GET /tasks/{task}/rubrics/{ref}/versions", listRubricVersions, {
    summary: "List every version of a rubric, the newest first",
    response: z.object({ versions: z.array(rubricSchema) }),
  }),
];
