import type { Judgement, Subject } from "@/lib/rules/runner/judgement";
import type { Evaluator } from "@/lib/schemas/declaration";
import { refuse } from "@/lib/schemas/faults";
import type { Method } from "@/lib/schemas/method";
import type { Estimate, NewRunnable, RunScope } from "@/lib/schemas/runnable";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Db, Tx } from "@/lib/server/platform/db";
import type { Runnable } from "./find-runnable";
import type { RunnerLease } from "./runner-lease";

/** What one kind of method does at each step of an evaluator's life. `methods.ts` holds one for each kind. */
export type MethodHandler<M extends Method> = {
  /** Validates a new draft, and throws a problem if it could not run. */
  prepare(method: M, context: { db: Tx; task: Task; draft: NewRunnable }): Promise<PreparedDraft>;
  /** Runs in the transaction that stores the draft. A kind that must be trained queues its job here. */
  onDraft?(method: M, context: MethodContext): Promise<void>;
  /** Runs in the transaction that registers the draft, under the gold lock. It throws a problem to refuse. */
  onRegister?(method: M, context: MethodContext): Promise<void>;
  /** Makes it ready to judge cases. It throws a problem if it cannot run as things stand. */
  open(method: M, context: MethodContext<Db> & { lease: RunnerLease }): Promise<Evaluation>;
  /** As `open`, so that the gate need not wait for a job. It gives nothing for a method that calls outside. */
  openAtOnce?(method: M, context: MethodContext): Promise<Evaluation | undefined>;
  /** What judging one case is likely to cost. A kind that costs nothing leaves it out. */
  estimate?(method: M, context: MethodContext & { over: RunScope; now: Date }): Promise<CostEstimate | undefined>;
  /** Judges a case at once and for free, to preview a draft. Only exact checks have it. */
  preview?(method: M): (subject: Subject) => Judgement;
};

export type MethodContext<Handle = Tx> = { db: Handle; task: Task; runnable: Runnable };

type PreparedDraft = {
  /** The method as it is stored, with anything that was left to a default pinned. */
  method: Method;
  identity: Pick<Evaluator, "technique" | "evaluation_basis" | "epistemic_status">;
  /** A digest of everything that decides its verdicts. Every verdict carries it. */
  configDigest: string;
  endpointId: number | null;
};

type CostEstimate = Pick<Estimate, "capLeftUsd" | "measuredCalls"> & { usdPerCase: number };

/** A method that is ready to judge cases. */
export type Evaluation = {
  /** How many cases to hand it at a time. */
  batch: number;
  /** Reads what it needs of a batch, before those cases are judged. */
  load?: (db: Tx, caseIds: number[]) => Promise<void>;
  /**
   * Gives null if the job stopped before the case was judged, and "later" if the case waits for another judge's
   * verdict. `caseId` is the case's row.
   */
  judge: (subject: Subject, caseId: number) => Promise<Judgement | "later" | null>;
  /** Stores records of its own, in the transaction of its verdicts and after them. */
  save?: (tx: Tx) => Promise<void>;
};

/** The problem to throw for a wrong field of a draft's method. */
export const methodFault = (field: string, code: string, message: string) =>
  refuse(code, [{ code, path: `/method/${field}`, message }]);

/** The `evaluation_basis.ref` of an evaluator that names no rubric. The property is cut so that the name fits. */
export const basisRef = (property: string, suffix: string) => `${property.slice(0, 190).toWellFormed()}_${suffix}`;
