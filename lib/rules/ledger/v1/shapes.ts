import { z } from "zod";

// What 0.1.0 stored, as far as its rules read it.

export const POSITIONS = ["manual", "hitl", "hotl", "autonomous"] as const;
export type Position = (typeof POSITIONS)[number];
type Scope = string | null;

/** A task's first entry did not record its policy, which was this one. */
export const FIRST_POLICY = {
  minTpr: 0.8,
  minTnr: 0.8,
  minLabels: 30,
  maxCalibrationAgeDays: 30,
  maxAbstentionRate: 0.1,
  maxAttempts: 3,
  margin: 0.05,
  freshGold: true,
  quorum: 1,
  attributionDays: 7,
  minPassRate: 0.9,
  maxEscapeRate: 0.1,
  holdHours: 72,
  owner: null,
  reviewCadenceDays: null,
  actionCostUsd: null,
};
export type Policy = typeof FIRST_POLICY;

export type Selector = { property: string; technique: string; version?: string };
export type Evaluator = Required<Selector> & { authority: string; evaluation_basis: { ref: string } };
type Placements = string | { default: string; overrides: { selector: Selector; placement: string }[] };

export type Declaration = {
  version: number;
  initial_position: Position;
  scopes?: string[];
  evaluators: Evaluator[];
  position_policy: Partial<Record<Position, Placements>>;
  promotion: { from: Position; to: Position; execution: string };
  demotion: { from: Position; to: Position };
};

export type State = {
  status: "active" | "pending";
  declaration: Declaration;
  latestVersion: number;
  positions: { scope: Scope; position: Position; since: string }[];
  moved: Scope[];
  adoptedWithoutEvidence: boolean;
  policy: Policy;
  policyVersion: number;
  rubrics: { ref: string; version: number }[];
  suspended: string[];
  withPeople: string[];
  predecessors: { evaluator: string; predecessor: string }[];
  workers: { scope: Scope; worker: string | null }[];
  lastHandoffAt: string | null;
  lastSwapAt: string | null;
};

export type Event =
  | { type: "task.declared"; declaration: Declaration; positions: State["positions"]; adoptedWithoutEvidence?: boolean }
  | { type: "task.offered"; declaration: Declaration }
  | { type: "policy.changed"; version: number; policy: Policy }
  | { type: "rubric.saved"; ref: string; version: number; sha256: string }
  | { type: "labels.voided"; target: unknown }
  | { type: "authority.granted"; evaluator: string; replaces: string[]; declaration: Declaration }
  | { type: "suspension.lifted" | "grader.suspended"; evaluator: string }
  | { type: "grader.fell_back"; evaluator: string; restored: string | null; declaration: Declaration }
  | { type: "position.changed"; scope: Scope; to: Position; worker?: string | null; declaration?: Declaration }
  | { type: "worker.approved"; scopes: Scope[]; worker: string | null };

const count = z.int().min(0);
const name = z.string().nullable();
const perRate = <T extends z.ZodType>(item: T) => z.object({ tpr: item, tnr: item });

const cell = z.object({ value: z.number(), count });
const tally = z.array(z.object({ strata: z.array(z.object({ size: count, labelled: count, cells: z.array(cell) })) }));
export type Tally = z.infer<typeof tally>;

const rate = z.object({
  estimate: z.number().nullable(),
  lower: z.number(),
  upper: z.number(),
  effectiveCount: z.number(),
});
export type Rate = z.infer<typeof rate>;

const outcomes = z.object({ fail: count, pass: count, abstained: count, error: count });
const measure = perRate(rate).extend({
  pairs: count,
  counts: z.object({ goldFail: outcomes, goldPass: outcomes }),
  setAside: z.object({ disputed: count, ambiguous: count, cannotJudge: count }),
  abstentionRate: rate,
  errorRate: rate,
  undecidedRate: rate,
  logE: perRate(z.number()),
  asOf: z.number().nullable(),
});
export type Measure = z.infer<typeof measure>;

const judge = z.object({
  key: z.string(),
  alarmStands: z.boolean(),
  overall: measure,
  classes: z.array(z.object({ measure })),
});
export type Judge = z.infer<typeof judge>;

const move = { scope: name, from: z.enum(POSITIONS), to: z.enum(POSITIONS) };
const work = { worker: name, graders: z.array(judge), suite: z.object({ ok: z.boolean() }).nullable() };
const kind = <Kind extends string, Shape extends z.ZodRawShape>(it: Kind, shape: Shape) =>
  z.object({ kind: z.literal(it), ...shape });

export const evidenceSchema = z.object({
  rules: z.int().default(1),
  task: z.string(),
  at: z.string(),
  // It is compared whole with the state that the ledger gives.
  basis: z.custom<State>(),
  checks: z.array(z.object({ name: z.string() })),
  facts: z.discriminatedUnion("kind", [
    kind("succession", { candidate: judge, incumbents: z.array(judge.extend({ paired: perRate(tally) })) }),
    kind("lift", { candidate: judge }),
    kind("autonomy", {
      ...move,
      ...work,
      window: z.object({ cases: count, full: z.boolean() }),
      byOthers: count,
      gold: z.array(z.object({ tested: tally, window: tally })),
      exactChecks: z.array(z.object({ pass: count })),
      loosened: z.array(z.string()).optional(),
    }),
    kind("worker", { ...work, scopes: z.array(name), labelled: count }),
    kind("declaration", { declaration: z.custom<Declaration>() }),
    kind("policy", { change: z.custom<Partial<Policy>>(), governors: count }),
    kind("rubric", { rubric: z.unknown(), current: z.unknown() }),
    kind("void", { target: z.unknown(), labels: count }),
    kind("demotion", { ...move, escape: z.object({ failRate: rate.pick({ estimate: true }) }).nullable() }),
    kind("fallback", { evaluator: z.string(), predecessor: judge.nullable() }),
  ]),
});
export type Evidence = z.infer<typeof evidenceSchema>;
