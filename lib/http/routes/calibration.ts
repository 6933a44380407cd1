import { z } from "zod";
import { route } from "@/lib/http/route";
import { attestationSchema, calibrationQuerySchema, calibrationSchema } from "@/lib/schemas/calibration";
import { homeSchema } from "@/lib/schemas/home";
import { testSetQuerySchema, testSetSchema } from "@/lib/schemas/test-set";
import { attest } from "@/lib/server/evidence/calibration/attest";
import { getCalibration } from "@/lib/server/evidence/calibration/get-calibration";
import { getTestSet } from "@/lib/server/evidence/calibration/get-test-set";
import { hideDemo, showDemo } from "@/lib/server/features/demo/show-demo";
import { getHome } from "@/lib/server/features/home/get-home";

export const calibrationRoutes = [
  route("GET /tasks/{task}/calibration", getCalibration, {
    id: "getCalibration",
    summary: "Each judge against human gold",
    query: calibrationQuerySchema,
    response: calibrationSchema,
  }),
  route("GET /tasks/{task}/test-set", getTestSet, {
    id: "getTestSet",
    summary: "How many labels are kept back as a test set, and how many it needs",
    query: testSetQuerySchema,
    response: testSetSchema,
  }),
  route("POST /tasks/{task}/attestations", attest, {
    id: "attest",
    summary: "Attest that a judge which runs elsewhere never saw the task's earlier labels",
    body: attestationSchema,
  }),
  route("GET /home", getHome, {
    id: "getHome",
    summary: "Every task, with what needs attention",
    response: homeSchema,
  }),
  route("POST /demo", showDemo, {
    id: "showDemo",
    summary: "Add the simulated demo",
    response: z.object({ task: z.string() }),
  }),
  route("DELETE /demo", hideDemo, { id: "hideDemo", summary: "Take the demo out of every list" }),
];
