import { route } from "@/lib/http/route";
import { calibrationQuerySchema, calibrationSchema } from "@/lib/schemas/calibration";
import { drawnSchema, drawSampleSchema } from "@/lib/schemas/sample";
import { getCalibration } from "@/lib/server/calibration/get-calibration";
import { drawSample } from "@/lib/server/samples/draw-sample";

export const calibrationRoutes = [
  route("GET /tasks/{task}/calibration", getCalibration, {
    summary: "Each grader against human gold",
    query: calibrationQuerySchema,
    response: calibrationSchema,
  }),
  route("POST /tasks/{task}/samples", drawSample, {
    summary: "Draw a sample for people to label, or extend one",
    body: drawSampleSchema,
    response: drawnSchema,
  }),
];
