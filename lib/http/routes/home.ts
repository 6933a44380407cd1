import { route } from "@/lib/http/route";
import { disputesSchema, findCasesQuerySchema, foundCasesSchema, progressSchema } from "@/lib/schemas/home";
import { findCasesById } from "@/lib/server/features/home/find-cases-by-id";
import { getProgress } from "@/lib/server/features/home/get-progress";
import { listDisputes } from "@/lib/server/features/home/list-disputes";

export const homeRoutes = [
  route("GET /tasks/{task}/progress", getProgress, {
    id: "getProgress",
    summary: "Where a task stands on the way to autonomy, and its next step",
    response: progressSchema,
  }),
  route("GET /disputes", listDisputes, {
    id: "listDisputes",
    summary: "Count the open disputes that you may rule on, in each task",
    response: disputesSchema,
  }),
  route("GET /cases", findCasesById, {
    id: "findCasesById",
    summary: "Find the tasks that have a case with this id",
    query: findCasesQuerySchema,
    response: foundCasesSchema,
  }),
];
