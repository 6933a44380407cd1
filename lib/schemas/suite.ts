import { z } from "zod";
import { caseIdSchema, evaluatorKeySchema, nameSchema, prose, timeSchema } from "./common";

export const levelSchema = z.enum(["exact", "unit", "trajectory", "behavioural", "downstream"]);
export type Level = z.infer<typeof levelSchema>;

const share = z.number().min(0).max(1);

export const scenarioSchema = z.strictObject({
  id: nameSchema.describe("What its trials send as a case's `scenario`"),
  trials: z.int().min(1).max(1_000),
  irreversible: z.boolean().optional().describe("Its action cannot be undone, so one failed trial fails the release"),
  regression: z.boolean().optional().describe("It failed once, and must now pass whatever the average does"),
  sandboxed: z.boolean().optional().describe("It is run end to end in a sandbox"),
  level: levelSchema.optional(),
  owner: prose(200).optional().describe("Who answers for a regression while it is open"),
  case: caseIdSchema.optional().describe("The failed case that it replays"),
});
export type Scenario = z.infer<typeof scenarioSchema>;

const suiteFields = {
  name: nameSchema,
  evaluators: z.array(evaluatorKeySchema).min(1).max(50),
  scenarios: z.array(scenarioSchema).min(1).max(2_000),
  floor: share.optional().describe("The share of trials that each evaluator must pass. Without it, all of them"),
  floors: z.record(evaluatorKeySchema, share).optional().describe("Another floor for some evaluators, by key"),
  budgets: z
    .strictObject({
      costUsd: z.number().min(0).optional().describe("The most that a trial may cost on average"),
      latencyMs: z.number().min(0).optional().describe("The time within which 95% of trials must finish"),
    })
    .optional(),
};

export const newSuiteSchema = z.strictObject(suiteFields).superRefine(({ evaluators, scenarios, floors }, context) => {
  const fault = (path: PropertyKey[], message: string) => context.addIssue({ code: "custom", path, message });
  const ids = new Set<string>();
  for (const [at, { id }] of scenarios.entries()) {
    if (ids.has(id)) fault(["scenarios", at, "id"], "An earlier scenario has this id");
    ids.add(id);
  }
  for (const [at, key] of evaluators.entries())
    if (evaluators.indexOf(key) < at) fault(["evaluators", at], "Listed twice");
  for (const key of Object.keys(floors ?? {})) {
    if (!evaluators.includes(key)) fault(["floors", key], "This is not one of the suite's evaluators");
  }
});
export type NewSuite = z.infer<typeof newSuiteSchema>;

export const suiteSchema = z.object({ ...suiteFields, version: z.int(), createdAt: timeSchema });
export type Suite = z.infer<typeof suiteSchema>;

export const releaseDecisionSchema = z.enum(["pass", "fail", "incomplete"]);
export type ReleaseDecision = z.infer<typeof releaseDecisionSchema>;

const scenarioResultSchema = z.object({
  id: z.string(),
  passed: z.boolean(),
  status: releaseDecisionSchema,
  irreversible: z.boolean(),
  regression: z.boolean(),
  level: levelSchema.nullable(),
  trials: z.int().describe("How many the suite asks for; k in the two chances"),
  passes: z.int(),
  fails: z.int(),
  undecided: z.int().describe("Trials on which a verdict is missing, errored or abstained"),
  missing: z.int().describe("Trials that were not sent"),
  passAtK: z.number().nullable().describe("The chance that at least one of k tries passes"),
  passHatK: z.number().nullable().describe("The chance that all of k tries pass"),
  failedCases: z.array(z.string()).describe("The first 20"),
  undecidedCases: z.array(z.string()).describe("The first 20"),
});
export type ScenarioResult = z.infer<typeof scenarioResultSchema>;

const releaseCheckSchema = z.object({
  name: z.string(),
  ok: z.boolean(),
  status: releaseDecisionSchema,
  message: z.string(),
  blindSpot: z.string().describe("What this check leaves open even when it is green"),
});
export type ReleaseCheck = z.infer<typeof releaseCheckSchema>;

const releaseRunSchema = z.object({
  decision: releaseDecisionSchema,
  passRate: z.number().nullable().describe("The share of decided trials that passed, averaged over scenarios"),
  k: z.int().describe("The fewest trials that any scenario asks for"),
  passAtK: z.number().nullable(),
  passHatK: z.number().nullable(),
  scenarios: z.array(scenarioResultSchema),
  checks: z.array(releaseCheckSchema),
  unchecked: z
    .array(z.object({ property: z.string(), cases: z.array(z.string()) }))
    .describe("Trials that a judge failed and no person has settled. Hand-pick them to clear its false alarms"),
});
export type ReleaseRun = z.infer<typeof releaseRunSchema>;

export const releaseReportSchema = releaseRunSchema.extend({
  task: z.string(),
  suite: z.string(),
  version: z.int(),
  worker: z.string().nullable(),
  levels: z.array(levelSchema).describe("Those that the suite covers"),
  previous: z
    .object({
      worker: z.string().nullable(),
      decision: releaseDecisionSchema,
      passRate: z.number().nullable(),
      fixed: z.array(z.string()),
      broke: z.array(z.string()),
    })
    .nullable()
    .describe("The worker whose trials began before this one's, or the one named by `against`"),
});
export type ReleaseReport = z.infer<typeof releaseReportSchema>;

export const debtSchema = z.object({
  suite: z.string(),
  scenario: z.string(),
  case: z.string().nullable(),
  owner: z.string(),
  since: timeSchema,
  ageDays: z.number(),
  worker: z.string().nullable().describe("The suite's newest worker"),
  status: releaseDecisionSchema.exclude(["pass"]),
});
export type Debt = z.infer<typeof debtSchema>;

export const suiteListSchema = z.object({
  suites: z.array(
    suiteSchema.extend({
      workers: z.array(z.string()).describe("Those with trials, the newest first"),
      decision: releaseDecisionSchema.nullable().describe("That of the newest worker"),
    }),
  ),
  debt: z.array(debtSchema).describe("Regression scenarios that the newest worker has not passed, the oldest first"),
});
export type SuiteList = z.infer<typeof suiteListSchema>;

export const newRegressionSchema = z.strictObject({
  case: caseIdSchema,
  suite: nameSchema
    .optional()
    .describe("By default the first with an evaluator that failed the case, or else regressions"),
  owner: prose(200).optional(),
  trials: scenarioSchema.shape.trials.optional(),
});
export type NewRegression = z.infer<typeof newRegressionSchema>;

export const regressionSchema = z.object({ suite: z.string(), version: z.int(), scenario: z.string() });
export type Regression = z.infer<typeof regressionSchema>;
