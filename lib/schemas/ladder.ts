import { z } from "zod";
import { levelSchema } from "./suite";

const probeSchema = z.object({
  name: z.string().describe("An evaluator's key, or a suite's name"),
  kind: z.enum(["evaluator", "suite"]),
  blocking: z.boolean(),
  blindSpot: z.string(),
});

export const ladderSchema = z.object({
  rungs: z.array(
    z.object({ rung: z.int(), probe: z.string(), leavesOpen: z.string(), coveredBy: z.array(probeSchema) }),
  ),
  levels: z.array(z.object({ level: levelSchema, suites: z.array(z.string()) })),
  warnings: z.array(z.object({ kind: z.enum(["grader_alone", "saturated_suite"]), message: z.string() })),
});
export type Ladder = z.infer<typeof ladderSchema>;
