import { z } from "zod";
import { route } from "@/lib/http/route";
import {
  draftMistakeQuerySchema,
  draftMistakeSchema,
  improvementSchema,
  newImprovementSchema,
  promptTrySchema,
  sentPromptSchema,
  trialSchema,
  triedCaseSchema,
} from "@/lib/schemas/workbench";
import { getTrial, listDraftMistakes } from "@/lib/server/work/workbench/get-trial";
import { getImprovement, startImprovement, stopImprovement } from "@/lib/server/work/workbench/improvements";
import { previewPrompt, tryPrompt } from "@/lib/server/work/workbench/try-prompt";

const latestImprovement = z.object({ improvement: improvementSchema.nullable() });

export const workbenchRoutes = [
  route("GET /tasks/{task}/runnables/{id}/trial", getTrial, {
    id: "getDraftTrial",
    summary: "Read its rates, cost and latency on the working labels",
    response: trialSchema,
  }),
  route("GET /tasks/{task}/runnables/{id}/mistakes", listDraftMistakes, {
    id: "listDraftMistakes",
    summary: "List the cases that it gets wrong, with people's notes and its own reasons",
    query: draftMistakeQuerySchema,
    response: z.object({ mistakes: z.array(draftMistakeSchema), nextCursor: z.string().nullable() }),
  }),
  route("POST /tasks/{task}/prompt/preview", previewPrompt, {
    id: "previewPrompt",
    summary: "Read the messages that an LLM judge would be sent for a case",
    body: promptTrySchema,
    response: sentPromptSchema,
  }),
  route("POST /tasks/{task}/prompt/try", tryPrompt, {
    id: "tryPrompt",
    summary: "Put one case to an LLM judge, and store nothing",
    body: promptTrySchema,
    response: triedCaseSchema,
  }),
  route("POST /tasks/{task}/runnables/{id}/improvement", startImprovement, {
    id: "startImprovement",
    summary: "Have a model rewrite a draft's prompt from its mistakes, for some rounds",
    body: newImprovementSchema,
    response: latestImprovement,
    status: 202,
  }),
  route("GET /tasks/{task}/runnables/{id}/improvement", getImprovement, {
    id: "getImprovement",
    summary: "Read the progress and the rounds of its latest improvement",
    response: latestImprovement,
  }),
  route("DELETE /tasks/{task}/runnables/{id}/improvement", stopImprovement, {
    id: "stopImprovement",
    summary: "Stop improving it, and keep the best prompt so far",
  }),
];
