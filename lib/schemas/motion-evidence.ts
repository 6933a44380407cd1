import { z } from "zod";
import { confusionSchema, calibrationFiguresSchema } from "./calibration";
import { evaluatorKeySchema, nameSchema, rateSchema, timeSchema } from "./common";
import { verdictCountsSchema } from "./dashboard";
import { storedDeclarationSchema, positionSchema } from "./declaration";
import { governedActSchema, mendingPreviewSchema } from "./mending";
import { policyChangeSchema } from "./policy";
import { newRubricSchema } from "./rubric";
import { newSuiteSchema } from "./suite";
import { taskStateSchema } from "./task-state";
import { savingSchema } from "./training";
import { voidTargetSchema } from "./void";

// What a motion freezes. It holds no text of a case, and its checks are a function of it alone.

/** Each kind of motion that can be proposed, with any fields that they all share. */
export const proposalWith = <Shared extends z.ZodRawShape>(shared: Shared) =>
  z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("succession"), candidate: evaluatorKeySchema, ...shared }),
    z.strictObject({ kind: z.literal("lift"), evaluator: evaluatorKeySchema, ...shared }),
    z.strictObject({ kind: z.literal("autonomy"), to: positionSchema, scope: nameSchema.nullish(), ...shared }),
    z.strictObject({
      kind: z.literal("worker"),
      worker: nameSchema.nullable(),
      scope: nameSchema.nullish(),
      ...shared,
    }),
    z.strictObject({ kind: z.literal("declaration"), version: z.int32().min(1).optional(), ...shared }),
    z.strictObject({ kind: z.literal("policy"), policy: policyChangeSchema, ...shared }),
    z.strictObject({ kind: z.literal("rubric"), rubric: newRubricSchema, ...shared }),
    z.strictObject({
      kind: z.literal("suite"),
      suite: newSuiteSchema.optional().describe("Its next version"),
      retire: nameSchema.optional().describe("In place of `suite`, the name of one to retire"),
      ...shared,
    }),
    z.strictObject({ kind: z.literal("void"), labels: voidTargetSchema, ...shared }),
    z.strictObject({ kind: z.literal("mend"), act: governedActSchema, ...shared }),
  ]);
export const proposalSchema = proposalWith({});
export type Proposal = z.infer<typeof proposalSchema>;

export const checkSchema = z.object({
  name: z.string(),
  ok: z.boolean(),
  message: z.string(),
  step: z.object({ label: z.string(), href: z.string() }).optional().describe("The page at which to meet it"),
});
export type Check = z.infer<typeof checkSchema>;

const scope = z.string().nullable();
const worker = z.string().nullable();
const weighted = rateSchema.extend({ effectiveCount: z.number() });
const perRate = <T extends z.ZodType>(item: T) => z.object({ tpr: item, tnr: item });

/** Counts of a value by sample and stratum: all that a weighted rate or an e-value needs. */
const talliedSchema = z.array(
  z.object({
    strata: z.array(
      z.object({ size: z.int(), labelled: z.int(), cells: z.array(z.object({ value: z.number(), count: z.int() })) }),
    ),
    groups: z
      .record(z.enum(["groups", "cases", "total", "squares", "mm", "hm", "hh", "withHit", "withMiss"]), z.number())
      .optional()
      .describe("The sums over the groups of cases from which the design effect follows. Absent with no repeats"),
  }),
);

const measureSchema = z.object({
  pairs: z.int(),
  freshPairs: z.int().optional().describe("Set while they are too few. The figures are then on all labels"),
  counts: confusionSchema,
  setAside: calibrationFiguresSchema.shape.setAside,
  tpr: weighted,
  tnr: weighted,
  abstentionRate: weighted,
  errorRate: weighted,
  undecidedRate: weighted,
  undecidedIn: perRate(weighted).optional(),
  logE: perRate(z.number()),
  asOf: z.number().nullable(),
  labelsNeeded: z.number().nullable(),
  tallies: z
    .object({
      shown: perRate(talliedSchema),
      tested: perRate(talliedSchema),
      abstained: talliedSchema,
      error: talliedSchema,
      undecided: talliedSchema,
      undecidedIn: perRate(talliedSchema),
    })
    .optional()
    .describe("The counts by stratum behind the rates and e-values. Version 1 of the rules froze none"),
});

const judgeFactsSchema = z.object({
  key: z.string(),
  property: z.string(),
  alarmStands: z.boolean(),
  canDraw: z.boolean().optional().describe("False if every case of the task has been drawn already"),
  overall: measureSchema,
  classes: z.array(z.object({ class: z.string(), measure: measureSchema })),
  uncounted: z
    .object({ proxy: z.int(), older: z.int(), missingVerdicts: z.int(), samples: z.int() })
    .describe("Gold that could not count, verdicts counted as errors, and samples left out"),
  traffic: verdictCountsSchema.extend({ costUsd: z.number().nullable().describe("The mean cost of a verdict") }),
});
export type JudgeFacts = z.infer<typeof judgeFactsSchema>;

const incumbentSchema = judgeFactsSchema.extend({
  paired: perRate(talliedSchema).describe("The candidate's hit minus the incumbent's, in each gold class"),
  agreement: z.object({ cases: z.int(), differ: z.int() }).describe("On the latest cases that both judged"),
});
export type IncumbentFacts = z.infer<typeof incumbentSchema>;

const windowSchema = z.object({
  declared: storedDeclarationSchema.shape.promotion.shape.window,
  from: timeSchema.nullable(),
  to: timeSchema.nullable(),
  cases: z.int(),
  full: z.boolean(),
});
export type WindowFacts = z.infer<typeof windowSchema>;

const suiteSchema = z
  .object({
    ok: z.boolean(),
    message: z.string(),
    runs: z.array(z.object({ suite: z.string(), version: z.int(), decision: z.string(), sha256: z.string() })),
  })
  .nullable();

const share = z
  .number()
  .optional()
  .describe("The share of the task's cases that are this worker's, in the scopes that the motion is for");

const move = { scope, from: positionSchema, to: positionSchema, window: windowSchema };

/** What the pass-rate test read in one scope. Version 1 of the rules froze neither `recent`, `guards` nor `since`. */
const passRateFields = {
  gold: z.array(
    z.object({
      property: z.string(),
      all: talliedSchema,
      tested: talliedSchema.describe("With each open dispute as a fail"),
      window: talliedSchema,
      recent: z.int().optional().describe("The labelled cases that are within `maxCalibrationAgeDays`"),
    }),
  ),
  guards: z.array(z.string()).optional().describe("The gating machine evaluators. Only cases that all passed count"),
  since: timeSchema.nullish().describe("The scope's last demotion. Only later cases count"),
};
const passRateSchema = z.object({ scope, ...passRateFields });
export type PassRateFacts = z.infer<typeof passRateSchema>;

const stepSchema = z.object({
  failed: z.boolean(),
  weight: z.number(),
  unconfirmed: z.boolean().describe("A fail whose second read is still awaited"),
});
export type DemotionStep = z.infer<typeof stepSchema>;

const judgedSchema = z.object({
  fails: z.int(),
  judged: z.int(),
  designEffect: z.number(),
  correction: z
    .object({ tpr: z.number(), tnr: z.number(), goldFailCount: z.number(), goldPassCount: z.number() })
    .nullable()
    .describe("The judge's calibration. Null for an exact check"),
});
export type JudgedCounts = z.infer<typeof judgedSchema>;

const observedSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("cusum"), steps: z.array(stepSchema).describe("Since the score was last 0") }),
  z.object({ kind: z.literal("gold_window"), tally: talliedSchema }),
  judgedSchema.extend({ kind: z.enum(["verdict_window", "latest_verdicts"]) }),
]);

const escapeSchema = z.object({
  property: z.string(),
  evaluator: z.string().nullable().describe("Null when it is people's gold on allowed cases"),
  failRate: rateSchema,
  observed: observedSchema.optional().describe("What the rule read. Version 1 of the rules froze only `failRate`"),
});
export type Escape = z.infer<typeof escapeSchema>;

const factsSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("succession"),
    candidate: judgeFactsSchema,
    incumbents: z.array(incumbentSchema),
    bestOf: z
      .int()
      .optional()
      .describe("The advisory judges that were measured on the same labels, with the candidate"),
    saving: savingSchema.optional().describe("For a classifier or a cascade that was built here"),
  }),
  z.object({ kind: z.literal("lift"), candidate: judgeFactsSchema }),
  z.object({
    kind: z.literal("autonomy"),
    ...move,
    worker,
    share,
    byOthers: z.int().describe("Cases in the window that are another worker's"),
    ...passRateFields,
    graders: z.array(judgeFactsSchema),
    exactChecks: z.array(z.object({ key: z.string(), pass: z.int(), fail: z.int() })),
    suite: suiteSchema,
    loosened: z
      .array(z.string())
      .optional()
      .describe("What was eased with no vote since automatic promotion was adopted. The promotion then needs votes"),
  }),
  z.object({
    kind: z.literal("worker"),
    worker,
    scopes: z.array(scope),
    share,
    labelled: z.int(),
    gold: z.array(z.object({ property: z.string(), all: talliedSchema })),
    passRates: z.array(passRateSchema).optional().describe("For each of its scopes that is past hitl"),
    graders: z.array(judgeFactsSchema),
    suite: suiteSchema,
  }),
  z.object({ kind: z.literal("declaration"), declaration: storedDeclarationSchema }),
  z.object({ kind: z.literal("policy"), change: policyChangeSchema, governors: z.int() }),
  z.object({ kind: z.literal("rubric"), rubric: newRubricSchema, current: newRubricSchema.nullable() }),
  z.object({
    kind: z.literal("suite"),
    inForce: newSuiteSchema,
    version: z.int().describe("That of `inForce`"),
    next: newSuiteSchema.nullable().describe("Null if it is to be retired"),
  }),
  z.object({
    kind: z.literal("void"),
    target: voidTargetSchema,
    source: z.string(),
    labels: z.int(),
    decisions: z.array(z.int()).describe("The decisions that cited them"),
  }),
  z.object({ kind: z.literal("demotion"), ...move, escape: escapeSchema.nullable() }),
  mendingPreviewSchema.omit({ motionBecause: true }).extend({
    kind: z.literal("mend"),
    act: governedActSchema,
    refusal: z.string().nullable(),
  }),
  z.object({ kind: z.literal("fallback"), evaluator: z.string(), predecessor: judgeFactsSchema.nullable() }),
]);
export type Facts = z.infer<typeof factsSchema>;
export type FactsOf<Kind extends Facts["kind"]> = Extract<Facts, { kind: Kind }>;

const changeSchema = z.object({ seq: z.int(), at: timeSchema, by: z.string() });

const suiteChangeSchema = changeSchema.extend({ suite: z.string(), how: z.array(z.string()) });
export type SuiteChange = z.infer<typeof suiteChangeSchema>;

const influencesSchema = z.object({
  labels: z.int(),
  imported: z.int(),
  sighted: z.int().describe("Given by someone who could see verdicts"),
  rulings: z
    .object({ own: z.int(), majority: z.int() })
    .optional()
    .describe("Rulings by an owner who had labelled the case, and rulings for the majority"),
  challenges: z
    .object({ cases: z.int(), inFavour: z.int(), against: z.int() })
    .optional()
    .describe("Challenged cases, and those whose gold then changed for or against the candidate"),
  versionsTried: z.int().nullable().describe("Judges ever declared for the property, or workers ever seen"),
  mendings: z
    .array(changeSchema.extend({ what: z.string(), reason: z.string() }))
    .optional()
    .describe("Each undo, retirement, merge, archiving and draw taken back. Version 1 of the rules knew none"),
  policyChanges: z.array(changeSchema.extend({ fields: z.array(z.string()) })),
  suiteChanges: z
    .array(suiteChangeSchema)
    .optional()
    .describe("Of a promotion or a worker swap: each time that a suite was retired or made to ask less"),
});
export type Influences = z.infer<typeof influencesSchema>;

export const motionEvidenceSchema = z.object({
  rules: z.int().describe("The version of the rules under which it was frozen"),
  task: z.string(),
  at: timeSchema,
  proposal: proposalSchema.nullable().describe("Null where power is given up"),
  basis: taskStateSchema,
  facts: factsSchema,
  checks: z.array(checkSchema),
  influences: influencesSchema.describe("What could have bent it"),
  cited: z.object({ labels: z.array(z.int()), cases: z.array(z.string()) }),
});
export type MotionEvidence = z.infer<typeof motionEvidenceSchema>;

/** What the checks and the effect of a motion are computed from. */
export type Grounds<F extends Facts = Facts> = Pick<MotionEvidence, "task" | "at" | "basis"> & { facts: F };
