import { evaluatorName } from "@/lib/common/evaluator-name";
import { conflict } from "@/lib/common/problem";
import { trainingReportSchema, trainingStateSchema, type TrainingState } from "@/lib/schemas/training";
import type { Prisma } from "@/lib/server/platform/db";

export type Training = ReturnType<typeof toTraining>;

export function toTraining({ report: stored, ...row }: Prisma.TrainingModel) {
  const report = trainingReportSchema.nullable().parse(stored);
  const decidedShare = report?.kind === "cascade" ? report.chosen.decidedShare : null;
  const state: TrainingState = trainingStateSchema.parse({ ...row, decidedShare });
  return { state, report };
}

export function demandTrained({ key, training }: { key: string; training: Training | null }) {
  if (training?.state.status === "running") throw conflict("not_trained", `${evaluatorName(key)} is still training.`);
  if (training?.state.status !== "done")
    throw conflict("not_trained", `${evaluatorName(key)} is not trained. ${training?.state.problem ?? ""}`);
}
