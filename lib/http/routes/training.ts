import { z } from "zod";
import { downloadWriter } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { bandSchema } from "@/lib/schemas/method";
import { runnableSchema } from "@/lib/schemas/runnable";
import {
  trainingOfferSchema,
  trainingViewSchema,
  unsureSchema,
  waitingQuerySchema,
  waitingSchema,
} from "@/lib/schemas/training";
import { cancelTraining, restartTraining } from "@/lib/server/work/classifiers/control-training";
import { downloadWeights, getTraining } from "@/lib/server/work/classifiers/get-training";
import { listOffers } from "@/lib/server/work/classifiers/list-offers";
import { listUnsure } from "@/lib/server/work/classifiers/list-unsure";
import { listWaiting } from "@/lib/server/work/classifiers/list-waiting";

export const trainingRoutes = [
  route("GET /tasks/{task}/runnables/{id}/training", getTraining, {
    id: "getTraining",
    summary: "Read what the training of a classifier or a cascade found",
    response: trainingViewSchema,
  }),
  route("POST /tasks/{task}/runnables/{id}/training", restartTraining, {
    id: "restartTraining",
    summary: "Train a draft again after it failed, or move a draft cascade's thresholds",
    body: z.strictObject({ band: bandSchema.optional() }),
    response: runnableSchema,
    status: 202,
  }),
  route("DELETE /tasks/{task}/runnables/{id}/training", cancelTraining, {
    id: "cancelTraining",
    summary: "Cancel its training",
  }),
  route("GET /tasks/{task}/runnables/{id}/weights", downloadWeights, {
    id: "downloadWeights",
    summary: "Download a classifier's weights",
    writer: downloadWriter(["application/json"]),
  }),
  route("GET /tasks/{task}/runnables/{id}/unsure", listUnsure, {
    id: "listUnsureCases",
    summary: "List the unlabelled cases that a classifier is least sure of",
    response: unsureSchema,
  }),
  route("GET /tasks/{task}/evaluators/{key}/waiting", listWaiting, {
    id: "listWaitingCases",
    summary: "List the cases that need a verdict of a judge which runs elsewhere",
    query: waitingQuerySchema,
    response: waitingSchema,
  }),
  route("GET /tasks/{task}/training-offers", listOffers, {
    id: "listTrainingOffers",
    summary: "Say where a classifier or a cascade is worth training next",
    response: z.object({ offers: z.array(trainingOfferSchema) }),
  }),
];
