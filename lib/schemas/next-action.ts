import { z } from "zod";

export const nextActionSchema = z.enum(["stop", "revise", "retry", "review"]);
export type NextAction = z.infer<typeof nextActionSchema>;
