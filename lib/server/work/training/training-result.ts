import type { Method } from "@/lib/schemas/method";
import type { TrainingReport } from "@/lib/schemas/training";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Db } from "@/lib/server/platform/db";

export type TrainingContext = {
  db: Db;
  task: Task;
  property: string;
  endpointId: number | null;
  now: Date;
  signal: AbortSignal;
  /** Throws once the training has been cancelled. */
  onProgress: (share: number) => Promise<void>;
};

export type TrainingResult =
  | { problem: string; report?: TrainingReport }
  | {
      report: TrainingReport;
      method: Method;
      configDigest: string;
      /** The cases that it was built from, and the judges whose verdicts it uses. */
      sources: { caseIds: number[]; stages: string[] };
      model?: { file: string; scores: { id: number; score: number }[] };
    };
